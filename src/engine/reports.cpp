#include "control_room/engine/reports.hpp"

#include <fmt/format.h>

#include "checks.hpp"
#include "control_room/domain/card.hpp"
#include "control_room/domain/titles.hpp"
#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/check_task.hpp"
#include "control_room/engine/leases.hpp"
#include "control_room/engine/memory.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::engine {
namespace {

Json position_or_null(std::int64_t position) { return position > 0 ? Json(position) : Json(); }

// Says why queued tasks cannot start, looking up what they all share only once.
class Waits {
 public:
  explicit Waits(Project& project) : project_(project) {}

  std::string explain(const Task& task) {
    if (task.state == TaskState::Running && !task.agent.empty() && !task.awaiting_user &&
        !is_leased(project_, task.id))
      return explain_runner();
    if (task.state != TaskState::Queued) return "";
    std::vector<std::string> unmet;
    for (const auto& dependency : project_.store().load_unmet_dependencies(task)) {
      unmet.push_back(
          fmt::format("{} ({})", dependency.id.text(), sys::ascii_lower(name_of(dependency.state))));
    }
    if (!unmet.empty()) return "depends on " + sys::join(unmet, ", ");
    if (task.interrupted && task.obstacle.empty())
      return is_leased(project_, task.id, Lease::Setup)
                 ? "its worktree's set-up"
                 : "its start; if that was interrupted, `control-room settle` finishes it";
    if (task.duty == Duty::Start) return task.obstacle;
    if (!task.agent.empty()) return explain_runner();
    if (!occupant_) {
      const auto occupant = project_.store().find_checkout_occupant();
      occupant_ = occupant ? occupant->id.text() : "";
    }
    if (!occupant_->empty()) return *occupant_ + " is using the shared checkout";
    return task.obstacle.empty() ? project_.record().checkout_obstacle : task.obstacle;
  }

 private:
  std::string explain_runner() {
    if (!has_runner_) has_runner_ = has_runner(project_);
    return *has_runner_ ? "a free slot for its agent" : "`control-room work`, which is not running";
  }

  Project& project_;
  std::optional<std::string> occupant_;
  std::optional<bool> has_runner_;
};

Json describe(Project& project, const Task& task, Waits& waits) {
  const bool isolated = task.mode == WorkspaceMode::Isolated || !task.agent.empty();
  const auto workspace = project.workspace_of(task).string();
  Json described = Json::object();
  // Appending skips the search for each key, which is most of the cost of a long queue.
  auto& keys = described.get_ref<Json::object_t&>();
  keys.reserve(20);
  const auto add = [&](const char* key, Json value) { keys.emplace_back(key, std::move(value)); };
  add("taskId", task.id.text());
  add("number", task.id.number);
  add("semanticName", task.name);
  add("threadId", text_or_null(task.thread_id));
  add("state", name_of(task.state));
  add("blockedFromState",
      task.state == TaskState::Blocked && task.prior_state ? Json(name_of(*task.prior_state)) : Json());
  add("blockedReason", text_or_null(task.blocked_reason));
  add("awaitingUser", task.awaiting_user);
  add("title", title_of(task));
  add("queuePosition", position_or_null(task.queue_position));
  add("queuedPosition", position_or_null(task.queued_position));
  add("dependencies", to_texts(task.dependencies));
  add("waitingOn", text_or_null(waits.explain(task)));
  add("baseCommit", text_or_null(task.base_commit.hex));
  add("branchName", text_or_null(task.has_workspace ? worker_branch(task.id).name : ""));
  add("workspaceMode", isolated ? "isolated" : "shared");
  add("worktreePath", text_or_null(isolated ? workspace : ""));
  add("workspacePath", text_or_null(workspace));
  add("approvedCommit", text_or_null(task.approved_commit.hex));
  add("committedCommit", text_or_null(task.landed_commit.hex));
  if (!task.agent.empty()) add("agent", task.agent);
  if (const auto revision = shown_revision(task); revision != 0) add("revision", revision);
  if (const auto run = describe_check_results(project, task); !run.is_null()) {
    auto checks = Json::array();
    for (const auto& check : run.at("results"))
      checks.push_back({{"name", check.at("name")}, {"passed", check.at("passed")}});
    add("checks", std::move(checks));
  }
  if (task.pending_brief != 0) add("briefPending", true);
  if (project.has_lost_worktree(task)) add("workspaceMissing", true);
  return described;
}

Json describe_model(const Fields& model) {
  if (model.empty()) return {};
  Json described;
  for (const auto key : model_fields) described[std::string(key)] = field_text(model, key);
  return described;
}

Json describe_decision(const ReviewedDecision& decision) {
  Json described{{"decisionId", decision.id}};
  for (const char* key : {"decision", "rationale", "confidence", "impact", "evidence", "alternatives",
                          "uncertainty", "supersedesDecisionId"}) {
    described[key] = text_or_null(field_text(decision.fields, key));
  }
  described["supersededByDecisionId"] = text_or_null(decision.superseded_by);
  described["status"] = decision.status;
  return described;
}

}  // namespace

Json describe_task(Project& project, const Task& task) {
  Waits waits(project);
  return describe(project, task, waits);
}

Json describe_tasks(Project& project, const std::vector<Task>& tasks) {
  Waits waits(project);
  auto described = Json::array();
  for (const auto& task : tasks) described.push_back(describe(project, task, waits));
  return described;
}

Json describe_state_counts(Project& project) {
  auto counts = Json::object();
  for (const auto& [state, count] : project.store().count_by_state())
    counts[std::string(name_of(state))] = count;
  return counts;
}

Json describe_packet(Project& project, const Task& task) {
  const auto notes = project.store().load_notes(task.id);
  const auto packet = review_packet(notes);
  auto decisions = Json::array();
  for (const auto& decision : packet.decisions) decisions.push_back(describe_decision(decision));
  Json described{{"taskId", task.id.text()},
                 {"baseline", describe_model(notes.baseline_model)},
                 {"final", describe_model(notes.final_model)},
                 {"changedFields", packet.changed_fields},
                 {"decisionCount", packet.decisions.size()},
                 {"unresolvedDecisionIds", packet.unresolved_decision_ids},
                 {"decisions", std::move(decisions)}};
  if (task.state == TaskState::Review) {
    if (const auto reviewed = project.store().load_document(task.id, "review"); reviewed.is_object())
      described.update(reviewed);
    described["proposedCommitMessage"] = text_or_null(task.proposed_subject);
  }
  return described;
}

Json describe_card(Project& project, const Task& task) {
  const auto card = project.store().load_notes(task.id).card;
  if (card.empty()) return {};
  Json described{{"goal", text_or_null(field_text(card, "goal"))}};
  for (const char* key : {"read", "allow", "forbid", "doneWhen"}) described[key] = card_list(card, key);
  return described;
}

bool has_more_than_brief(Project& project, const Task& task) {
  return !task.dependencies.empty() || !project.store().load_notes(task.id).card.empty() ||
         !load_facts(project).empty();
}

Json describe_brief(Project& project, const Task& task) {
  auto packet = describe_packet(project, task);
  const bool needs_model = task.has_chat() && packet.at("baseline").is_null();
  const auto workspace = project.workspace_of(task).string();
  auto card = describe_card(project, task);
  const auto setup_failure = text_at(project.store().load_document(task.id, "setup"), "failure");
  const auto changes = load_open_change_requests(project, task.id);
  const bool has_more = has_more_than_brief(project, task);
  const auto instruction = fmt::format(
      "{}{}, not a user's message: {} is running. {}{}, changing files only in {}. "
      "Do not stage, commit or switch branch. When it is verified, run `control-room review`.",
      brief_opening, task.pending_brief == 0 ? "" : fmt::format(" {}", task.pending_brief), task.id.text(),
      needs_model ? "Before any edit, record its mental model with `control-room model`. " : "",
      changes.empty() ? "Implement the agreed plan" : "Do what the user asks below", workspace);
  return {{"taskId", task.id.text()},
          {"threadId", text_or_null(task.thread_id)},
          {"semanticName", task.name},
          {"projectRoot", project.root().string()},
          {"workspacePath", workspace},
          {"baseCommit", text_or_null(task.base_commit.hex)},
          {"baseBranch", project.base().name},
          {"workerBranch", worker_branch(task.id).name},
          {"dependencies", to_texts(task.dependencies)},
          {"reviewPacket", std::move(packet)},
          {"mentalModelRequired", needs_model},
          {"card", std::move(card)},
          {"setupFailure", text_or_null(setup_failure)},
          {"context", build_context(project, task, usual_capsule_bytes).text},
          {"instruction", instruction + (has_more ? " First read `control-room context`." : "") +
                              (setup_failure.empty() ? "" : "\n" + setup_failure) +
                              (changes.empty() ? "" : "\n\n" + sys::join(changes, "\n\n"))}};
}

Json describe_title(const Task& task) {
  return {{"taskId", task.id.text()}, {"threadId", text_or_null(task.thread_id)}, {"title", title_of(task)}};
}

Json describe_error(const Error& error) {
  return {{"code", error.code()}, {"message", error.what()}, {"hint", error.hint()}};
}

Error read_error(const Json& described) {
  return {text_at(described, "code"), text_at(described, "message"), text_at(described, "hint")};
}

Json describe_paths(const std::vector<std::string>& paths) {
  auto described = Json::array();
  for (std::size_t i = 0; i < std::min(most_listed_paths, paths.size()); ++i) {
    described.push_back(sys::decode_utf8(paths[i]) ? paths[i] : sys::printable(paths[i]));
  }
  return described;
}

Json take_title_updates(Project& project, Titles titles) {
  auto& store = project.store();
  auto tasks = store.load_retitled_tasks();
  if (titles == Titles::Handed && !tasks.empty()) {
    auto transaction = store.begin(Access::Write);
    tasks = store.load_retitled_tasks();  // another caller may have taken or changed some
    for (const auto& task : tasks) store.mark_title_handed(task);
    transaction.commit();
  }
  auto updates = Json::array();
  for (const auto& task : tasks) updates.push_back(describe_title(task));
  return updates;
}

}  // namespace control_room::engine
