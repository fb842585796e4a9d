#include "event_reply.hpp"

#include <algorithm>

#include "control_room/dispatch/handover.hpp"
#include "control_room/protocol/request_results.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/views/review_text.hpp"
#include "control_room/views/settlement_text.hpp"

namespace control_room {
namespace {

struct SettledRequest {
  LogEntry request;
  RequestResult result;
  std::optional<Outcome> git_outcome;  // of a sync or a resolve
  TaskView task;
  SettlementReport report;
  Refusal failure;
};

void to_json(Json& json, const SettledRequest& settled) {
  json["result"] = stored_result_json(settled.request);
  if (settled.git_outcome) json["result"].update(settled.git_outcome->result);
  json["task"] = settled.task;
  json.update(settled.report);
}

template <typename Kind>
const Kind* find_git_outcome(const SettledRequest& settled) {
  return settled.git_outcome ? settled.git_outcome->as<Kind>() : nullptr;
}

std::string describe_place(const TaskView& task) {
  const auto wait = task.waiting_on();
  return sys::format("{} is number {} in the queue{}{}", task.id.text(), task.queued_position,
                     wait.empty() ? "" : ": " + wait, wait.ends_with('.') ? "" : ".");
}

// Empty where a later line says it better.
std::string describe_request(const SettledRequest& settled) {
  const auto& [request, result, git_outcome, task, report, failure] = settled;
  const auto id = task.id.text();
  const auto kind = request.event().kind;
  const bool reworks =
      result.effect == Effect::ReworkStarted || result.effect == Effect::ReworkAlreadyStarted;
  if (result.excluded && !task.thread_id.empty())
    return id + " is canceled, and its thread is now outside ControlRoom.";
  if (reworks && !result.summary.empty() && (!task.agent.empty() || task.pending_brief != 0))
    return sys::format("{} is running, and its {} will be told.", id,
                       task.agent.empty() ? "thread" : "agent");
  if (result.effect && !wording_of(*result.effect).empty())
    return sys::format("{} {}.", id, wording_of(*result.effect));
  if (kind == EventKind::Decide) return sys::format("Recorded {} for {}.", result.decision_id, id);
  if (const auto* resolved = find_git_outcome<outcome::Resolved>(settled))
    return sys::format("Accepted {} as it stands.", resolved->path);
  if (const auto* synced = find_git_outcome<outcome::Synced>(settled);
      synced != nullptr && kind == EventKind::Sync)
    return sys::format("{} is {} on the latest base.", id, synced->moved ? "now" : "already");
  if (kind == EventKind::AddDependency || kind == EventKind::RemoveDependency)
    return sys::format(
        "{} depends on {}.", id,
        task.dependencies.empty() ? "nothing" : sys::abbreviate_list(to_texts(task.dependencies)));
  if (task.queued_position > 0) return describe_place(task);
  if (result.effect != Effect::Resumed) return "";
  return task.state == TaskState::Planning ? id + " is back in planning."
                                           : sys::format("{} has resumed in {}.", id, task.workspace);
}

void show(Page& page, const SettledRequest& settled) {
  constexpr const char* open_conflicts = "Conflicts to settle by editing";
  const auto& result = settled.result;
  const auto id = settled.task.id;
  const bool is_terse = page.is_chat() && !settled.failure;
  if (is_terse && !result.subject.empty()) page.line("Approved \"" + result.subject + "\".");
  if (const auto sentence = settled.failure ? "" : describe_request(settled); !sentence.empty())
    page.line(sentence);
  if (result.withdrew_approval) page.line("Its earlier approval is withdrawn.");
  if (result.review) show_review(page, *result.review);
  if (const auto* resolved = find_git_outcome<outcome::Resolved>(settled))
    show_list(page, open_conflicts, resolved->conflicts, Colour::Yellow);
  if (const auto* synced = find_git_outcome<outcome::Synced>(settled)) {
    show_list(page, open_conflicts, synced->conflicts, Colour::Yellow);
    show_saved_commits(page, id, synced->saved_commits);
  }
  if (!result.waiting_tasks.empty()) {
    page.line(sys::format("Still waiting for it: {}. Free each with `control-room depend TASK --remove {}`.",
                          sys::abbreviate_list(to_texts(result.waiting_tasks)), id.text()),
              Colour::Yellow);
  }
  show_settlement(page, settled.report, id, settled.failure);
  if (is_terse) page.join_lines();
}

Error conflict_error(Project& project, TaskId task, const outcome::Conflicted& conflicted) {
  return {
      ErrorCode::IntegrationConflict,
      sys::format("{} did not land: it conflicts with {} in {}.", task.text(), project.base().name,
                  sys::abbreviate_list(conflicted.conflicts)),
      sys::format("`control-room resume {}` puts the conflicts in its files; edit them, then approve again.",
                  task.text())};
}

bool is_own_git_outcome(const Outcome& each) {
  return each.as<outcome::Synced>() != nullptr || each.as<outcome::Resolved>() != nullptr;
}

// Whether the request needs Git work that has come to no outcome. A cancel is complete without its release.
bool is_unfinished(const LogEntry& request, const RequestResult& result, const Task& task) {
  if (result.effect == Effect::Approved || result.effect == Effect::Synced ||
      result.effect == Effect::Resolved)
    return true;
  const auto pending = task.all_git_work();
  return std::any_of(pending.begin(), pending.end(), [&](const RequestedGitWork& each) {
    if (each.git_work == GitWork::Start) return is_start(request.event().kind);
    return each.git_work != GitWork::Release && each.event == original_request(request);
  });
}

// Why the request did not have its effect, if it did not.
Refusal find_failure(Project& project, const LogEntry& request, const RequestResult& result, const Task& task,
                     const Settlement& settlement) {
  if (result.rejection) return result.rejection;
  const auto event = original_request(request);
  for (const auto& each : settlement.outcomes) {
    if (each.task != task.id || each.cause != event) continue;
    if (each.as<outcome::Landed>() != nullptr || is_own_git_outcome(each)) return std::nullopt;
    if (const auto* error = each.error()) return *error;
    if (const auto* conflicted = each.as<outcome::Conflicted>())
      return conflict_error(project, task.id, *conflicted);
  }
  if (!is_unfinished(request, result, task)) return std::nullopt;

  const auto id = task.id.text();
  if (!settlement.waiting_for.empty()) {
    return Error(ErrorCode::Busy, id + " is still waiting for " + settlement.waiting_for + ".",
                 "The request stands, and that process carries it out next. `control-room status " + id +
                     "` shows when.");
  }
  return Error(
      ErrorCode::NotFinished,
      sys::format("The request for {} was not carried out. {}", id, sys::join(settlement.warnings, " ")),
      next_step(task));
}

}  // namespace

Reply reply_to_request(Project& project, const Invocation& call, const LogEntry& request,
                       const Settlement& settlement) {
  SettledRequest settled{.request = request,
                         .result = read_result(request),
                         .task = view_task(project, project.require_task(request.task))};
  const auto failure = settled.failure =
      find_failure(project, request, settled.result, settled.task, settlement);
  for (const auto& each : settlement.outcomes) {
    if (is_own_git_outcome(each) && each.cause == request.sequence) settled.git_outcome = each;
  }
  auto [report, handover] = hand_over(project, call.caller, titles_for(call), settlement);
  settled.report = std::move(report);
  return with_handover(reply_with(std::move(settled), failure), std::move(handover));
}

}  // namespace control_room
