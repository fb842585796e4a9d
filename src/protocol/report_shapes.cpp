#include "control_room/protocol/request_results.hpp"
#include "control_room/protocol/shapes.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room {

void to_json(Json& json, const StateCounts& counts) {
  for (const auto& [state, count] : counts.by_state) json[std::string(name_of(state))] = count;
}

void to_json(Json& json, const Exclusion& exclusion) {
  json = {{"reason", exclusion.reason}, {"createdAt", exclusion.created_at}};
}

void to_json(Json& json, const LogEntry& entry) {
  json = {{"sequence", entry.sequence}, {"createdAt", entry.created_at},  {"taskId", entry.task},
          {"kind", entry.kind},         {"eventKey", or_null(entry.key)}, {"threadId", or_null(entry.caller)},
          {"payload", entry.payload}};
  json["result"] = stored_result_json(entry);
}

void to_json(Json& json, const Title& title) {
  json = {{"taskId", title.task}, {"threadId", or_null(title.thread)}, {"title", title.text}};
}

void to_json(Json& json, const Card& card) {
  if (card.empty()) return;
  json = {{"goal", or_null(card.goal)},
          {"read", card.read},
          {"allow", card.allow},
          {"forbid", card.forbid},
          {"doneWhen", card.done_when}};
}

void to_json(Json& json, const MentalModel& model) {
  if (model.empty()) return;
  for (const auto& [key, text] : model_fields) json[key] = model.*text;
}

void to_json(Json& json, const ReviewedDecision& decision) {
  json = {{"decisionId", decision.id},
          {"decision", or_null(decision.text)},
          {"rationale", or_null(decision.rationale)},
          {"confidence", decision.confidence},
          {"impact", decision.impact},
          {"evidence", or_null(decision.evidence)},
          {"alternatives", or_null(decision.alternatives)},
          {"uncertainty", or_null(decision.uncertainty)},
          {"supersedesDecisionId", or_null(decision.supersedes)},
          {"supersededByDecisionId", or_null(decision.superseded_by)},
          {"status", decision.status}};
}

void to_json(Json& json, const ReviewPacket& packet) {
  json = {{"taskId", packet.task},
          {"baseline", packet.notes.baseline_model},
          {"final", packet.notes.final_model},
          {"changedFields", packet.reviewed.changed_fields},
          {"decisionCount", packet.reviewed.decisions.size()},
          {"unresolvedDecisionIds", packet.reviewed.unresolved_decision_ids},
          {"decisions", packet.reviewed.decisions}};
  if (packet.review) json.update(*packet.review);
  if (packet.proposed_subject) json["proposedCommitMessage"] = or_null(*packet.proposed_subject);
}

void to_json(Json& json, const Brief& brief) {
  const auto& task = brief.task;
  json = {{"taskId", task.id},
          {"threadId", or_null(task.thread_id)},
          {"semanticName", task.name},
          {"projectRoot", brief.project_root},
          {"workspacePath", brief.workspace},
          {"baseCommit", or_null(task.base_commit)},
          {"baseBranch", brief.base.name},
          {"workerBranch", worker_branch(task.id).name},
          {"dependencies", task.dependencies},
          {"reviewPacket", brief.packet},
          {"mentalModelRequired", brief.needs_model},
          {"card", brief.packet.notes.card},
          {"setupFailure", or_null(brief.setup_failure)},
          {"context", brief.context},
          {"instruction", brief.instruction}};
}

void to_json(Json& json, const Need& need) {
  json = {{"need", need.kind},
          {"task", need.task},
          {"text", or_null(need.text)},
          {"commitMessage", need.kind == NeedKind::Review ? or_null(need.task.proposed_subject) : Json()},
          {"problem", or_null(need.problem)},
          {"request", nullptr}};
  if (const auto& size = need.size)
    json["size"] = {
        {"files", size->files}, {"addedLines", size->added_lines}, {"removedLines", size->removed_lines}};
  if (const auto& outlook = need.outlook) {
    json["train"] = {{"status", outlook->status},
                     {"failedCheck", or_null(outlook->failed_check)},
                     {"conflicts", outlook->conflicts},
                     {"conflictsWith", outlook->conflicts_with}};
  }
  if (const auto& request = need.request) {
    json["request"] = {{"requestId", request->id},
                       {"kind", request->kind},
                       {"text", request->text},
                       {"folder", or_null(request->folder)},
                       {"reason", or_null(request->reason)},
                       {"expiresAt", sys::timestamp(request->expires)}};
  }
}

void to_json(Json& json, const Notice& notice) {
  const bool is_state_change = notice.sequence != 0;
  if (is_state_change) json["sequence"] = notice.sequence;
  json["event"] = notice.kind;
  json["createdAt"] = sys::timestamp(notice.time);
  if (is_state_change) json["projectRoot"] = notice.project_root;
  if (is_state_change || !notice.task) json["text"] = or_null(notice.text);
  if (notice.task) json["task"] = notice.task;
  if (is_state_change) json["need"] = notice.need;
}

Json fact_json(const Fact& fact) { return {{"id", fact.id}, {"kind", fact.kind}, {"text", fact.text}}; }

std::string as_json_text(const Notice& notice) { return to_text(notice); }
std::string as_json_text(const Title& title) { return to_text(title); }

}  // namespace control_room
