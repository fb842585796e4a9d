#include "event_reply.hpp"

#include <algorithm>

#include "control_room/dispatch/handover.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/protocol/request_results.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/settlement/requests.hpp"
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
  Refusal failure;
};

struct OneSettled {
  SettledRequest request;
  SettlementReport report;
};

struct SeveralSettled {
  std::vector<SettledRequest> requests;
  SettlementReport report;
};

void to_json(Json& json, const SettledRequest& settled) {
  json["result"] = stored_result_json(settled.request);
  if (settled.git_outcome) json["result"].update(settled.git_outcome->result);
  json["task"] = settled.task;
}

void to_json(Json& json, const OneSettled& settled) {
  to_json(json, settled.request);
  json.update(settled.report);
}

void to_json(Json& json, const SeveralSettled& settled) {
  auto& results = json["results"] = Json::array();
  for (const auto& each : settled.requests) {
    to_json(results.emplace_back(), each);
    if (each.failure) results.back()["error"] = *each.failure;
  }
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

bool is_approved_early(const Task& task) {
  return task.state == TaskState::Approved && !task.stands_on.empty();
}

// Empty where a later line says it better.
std::string describe_request(const SettledRequest& settled) {
  const auto& [request, result, git_outcome, task, failure] = settled;
  const auto id = task.id.text();
  const auto kind = request.event().kind;
  const bool reworks =
      result.effect == Effect::ReworkStarted || result.effect == Effect::ReworkAlreadyStarted;
  if (is_approval(kind) && is_approved_early(task))
    return sys::format("{} is approved, and lands after {}.", id,
                       sys::abbreviate_list(to_texts(task.stands_on)));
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
    return sys::format(
        "{} is {} on the latest base{}.", id, synced->moved ? "now" : "already",
        task.stands_on.empty() ? "" : " and on " + sys::abbreviate_list(to_texts(task.stands_on)));
  if (kind == EventKind::AddDependency || kind == EventKind::RemoveDependency)
    return sys::format(
        "{} depends on {}.", id,
        task.dependencies.empty() ? "nothing" : sys::abbreviate_list(to_texts(task.dependencies)));
  if (task.queued_position > 0) return describe_place(task);
  if (result.effect != Effect::Resumed) return "";
  return task.state == TaskState::Planning ? id + " is back in planning."
                                           : sys::format("{} has resumed in {}.", id, task.workspace);
}

void show_request(Page& page, const SettledRequest& settled) {
  constexpr const char* open_conflicts = "Conflicts to settle by editing";
  const auto& result = settled.result;
  const auto id = settled.task.id;
  if (page.is_chat() && !settled.failure && !result.subject.empty())
    page.line("Approved \"" + result.subject + "\".");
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
}

void show(Page& page, const OneSettled& settled) {
  const auto& own = settled.request;
  show_request(page, own);
  show_settlement(page, settled.report, own.task.id, own.failure);
  if (page.is_chat() && !own.failure) page.join_lines();
}

void show(Page& page, const SeveralSettled& settled) {
  auto report = settled.report;
  for (const auto& each : settled.requests) {
    if (each.failure)
      std::erase_if(report.completions, [&](const Completion& one) { return one.task.id == each.task.id; });
  }
  show_settlement(page, report, {}, std::nullopt);
  for (const auto& each : settled.requests) {
    if (each.failure) {
      page.line(each.task.id.text(), Colour::Bold);
      page.line(each.failure->message_and_hint(), Colour::Red);
    }
    show_request(page, each);
  }
}

std::string advise_on_repair(Project& project) {
  return sys::format(
      "It has gone back to its agent{}. It lands by itself if its own change stays the same, and otherwise "
      "comes back for review.",
      has_runner(project) ? "" : ", which `control-room work` runs");
}

Error conflict_error(Project& project, TaskId task, const outcome::Conflicted& conflicted) {
  return {
      ErrorCode::IntegrationConflict,
      sys::format("{} did not land: it conflicts with {} in {}.", task.text(), project.base().name,
                  sys::abbreviate_list(conflicted.conflicts)),
      conflicted.sent_back
          ? advise_on_repair(project)
          : sys::format(
                "`control-room resume {}` puts the conflicts in its files; edit them, then approve again.",
                task.text())};
}

bool is_own_git_outcome(const Outcome& each) {
  return each.as<outcome::Synced>() != nullptr || each.as<outcome::Resolved>() != nullptr;
}

// Whether the request needs Git work that has come to no outcome. A cancel is complete without its release.
bool is_unfinished(const LogEntry& request, const RequestResult& result, const Task& task) {
  if (is_approved_early(task) && is_approval(request.event().kind)) return false;
  if (result.effect == Effect::Approved || result.effect == Effect::UndoRecorded ||
      result.effect == Effect::Synced || result.effect == Effect::Resolved)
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
  // An agent may have put a problem right meanwhile, so a landing counts before anything else.
  for (const auto& each : settlement.outcomes) {
    const bool has_landed = each.as<outcome::Landed>() != nullptr || each.as<outcome::Undone>() != nullptr;
    if (each.task == task.id && each.cause == event && has_landed) return std::nullopt;
  }
  for (const auto& each : settlement.outcomes) {
    if (each.task != task.id || each.cause != event) continue;
    if (is_own_git_outcome(each)) return std::nullopt;
    if (const auto* returned = each.as<outcome::Returned>(); returned != nullptr && returned->sent_back)
      return Error(returned->error.code(), returned->error.what(), advise_on_repair(project));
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

SettledRequest follow_up(Project& project, const LogEntry& request, const Settlement& settlement) {
  SettledRequest settled{.request = request,
                         .result = read_result(request),
                         .task = view_task(project, project.require_task(request.task))};
  settled.failure = find_failure(project, request, settled.result, settled.task, settlement);
  for (const auto& each : settlement.outcomes) {
    if (is_own_git_outcome(each) && each.cause == request.sequence) settled.git_outcome = each;
  }
  return settled;
}

}  // namespace

Reply reply_to_request(Project& project, const Invocation& call, const LogEntry& request,
                       const Settlement& settlement) {
  const auto settled = follow_up(project, request, settlement);
  auto [report, handover] = hand_over(project, call.caller, titles_for(call), settlement);
  return with_handover(reply_with(OneSettled{settled, std::move(report)}, settled.failure),
                       std::move(handover));
}

Reply reply_to_requests(Project& project, const Invocation& call, const std::vector<TaskRequest>& requests,
                        const Settlement& settlement) {
  SeveralSettled settled;
  std::vector<std::string> failed;
  std::optional<ErrorCode> code;
  for (const auto& [task, entry, refusal] : requests) {
    const auto& each = settled.requests.emplace_back(
        entry ? follow_up(project, reload(project, *entry), settlement)
              : SettledRequest{.task = view_task(project, project.require_task(task)), .failure = refusal});
    if (!each.failure) continue;
    failed.push_back(task.text());
    code = code.value_or(each.failure->code());
  }
  auto [report, handover] = hand_over(project, call.caller, titles_for(call), settlement);
  settled.report = std::move(report);
  Refusal failure;
  if (code)
    failure = Error(*code,
                    sys::format("That did not work for {} of {}: {}.", failed.size(), requests.size(),
                                sys::abbreviate_list(failed)),
                    "Each has its reason above.");
  return with_handover(reply_with(std::move(settled), failure), std::move(handover));
}

}  // namespace control_room
