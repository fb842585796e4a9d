#include "control_room/settlement/requests.hpp"

#include "control_room/domain/event_table.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/landing/approval.hpp"
#include "control_room/landing/approval_guards.hpp"
#include "control_room/protocol/request_results.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/review/review.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/tasks/registry.hpp"
#include "control_room/tasks/thread_turns.hpp"
#include "control_room/train/repairs.hpp"
#include "control_room/workspace/start_obstacles.hpp"
#include "forecast.hpp"
#include "withdrawal.hpp"

namespace control_room {
namespace {

// What the repository says about a request, read before its transaction begins.

struct Findings {
  Circumstances circumstances;
  std::optional<PreparedReview> review;
  std::optional<Approval> approval;
  Refusal refusal;
};

std::string find_start_obstacle(Project& project, const Task& task, WorkspaceMode requested) {
  const auto mode = mode_for(task, requested);
  // Nothing is added here, but it costs less to open this way.
  git::Repository repository(project.primary(), git::ForAdding{});
  auto obstacle = mode == WorkspaceMode::Shared ? find_checkout_obstacle(project, repository) : "";
  return obstacle.empty() ? find_task_obstacle(project, repository, task, mode) : obstacle;
}

void investigate_approval(Project& project, const Task& task, const Event& request, Findings& findings) {
  if (!task.is_at_work()) {
    findings.refusal = refuse_if_landed_otherwise(project, task, request);
    return;
  }
  if (task.state == TaskState::Approved)
    findings.circumstances.repeats_approval = repeats_approval(project, task, request);
  if (findings.circumstances.repeats_approval) return;
  findings.approval = read_approval_if_idle(project, task, request);
  // An approval that cannot land must not stop an agent that is at work, nor wait for the tasks below.
  if (findings.approval &&
      ((task.state == TaskState::Running && !task.agent.empty()) || !task.stands_on.empty()))
    findings.refusal = findings.approval->refusal;
}

Findings investigate(Project& project, const LogEntry& entry) {
  Findings findings;
  if (!entry.event_kind()) return findings;
  const auto event = entry.event();
  const auto kind = event.kind;
  const bool starts = is_start(kind);
  if (!starts && kind != EventKind::Review && !may_withdraw(kind)) return findings;

  const auto task = starts ? project.require_task(entry.task) : wait_for_base_move(project, entry.task);
  findings.circumstances.workspace_missing = project.has_lost_worktree(task);
  try {
    if (kind == EventKind::Review) findings.review = prepare_review(project, task, event);
    if (is_approval(kind)) investigate_approval(project, task, event, findings);
    if (starts && !task.is_at_work())
      findings.circumstances.start_obstacle = find_start_obstacle(
          project, task, kind == EventKind::Run ? WorkspaceMode::Shared : WorkspaceMode::Isolated);
  } catch (const std::exception& failure) {
    // One task's broken workspace must not hold up the requests behind it.
    findings.circumstances.start_obstacle = Error::from(failure).message_and_hint();
  }
  return findings;
}

void store_approval(Project& project, Task& task, const Event& event, std::optional<Approval> approval) {
  if (approval && approval->revision) {
    store_revision(project, task, *approval->revision);
    project.store().save(task);
  }
  save_approval(
      project, task.id,
      approval.value_or(Approval{.event = event.sequence, .selection = selection_for(project, task, event)}));
  // Save the exclusions, so that they still apply if this approval fails and is repeated.
  auto selection = load_selection(project, task);
  selection.add({.excluded = event.files.excluded});
  save_selection(project, task.id, selection);
}

void record_side_effects(Project& project, const LogEntry& entry, Task& task, const Findings& findings) {
  auto& store = project.store();
  const auto event = entry.event();
  if (event.kind == EventKind::Ask) save_question(project, task.id, event.question);
  if (event.kind == EventKind::Rework) {
    forget_check_run(project, task);
    const bool from_user = entry.caller.empty() || entry.caller != task.thread_id;
    if (from_user && !event.summary.empty()) {
      const auto question = find_question(project, task.id).value_or("");
      add_change_request(project, task.id,
                         (question.empty() ? "" : "Asked: " + question + "\nAnswer: ") + event.summary);
    }
  }
  if (!task.awaiting_user) forget_question(project, task.id);
  if (findings.review) store_review(project, task, *findings.review);
  if (event.kind == EventKind::Review || may_withdraw(event.kind)) end_repair(project, task);
  if (is_approval(event.kind) && task.approval_event() == event.sequence)
    store_approval(project, task, event, findings.approval);
  if (task.thread_id.empty()) return;
  if (event.kind == EventKind::Reopen) store.remove_exclusion(task.thread_id);
  if (event.kind == EventKind::Exclude)
    store.add_exclusion(task.thread_id, event.reason.empty() ? usual_exclusion_reason : event.reason);
}

// An agent whose task is stopped from elsewhere may go on writing files until its turn ends.
void note_turn_in_progress(Project& project, const LogEntry& entry, const Task& task, Effect effect) {
  auto turn = project.find_turn(task.thread_id);
  if (!turn || !turn->open || !task.has_workspace) return;
  if (effect == Effect::Canceled || effect == Effect::Blocked)
    turn->must_end = entry.caller != task.thread_id;
  // Canceling again is the way out if Codex never reports the turn's end.
  if (effect == Effect::Resumed || effect == Effect::ReworkStarted ||
      effect == Effect::CancellationAlreadyRecorded)
    turn->must_end = false;
  project.store().save_turn(task.thread_id, *turn);
}

Verdict judge(Project& project, TaskEdits& edits, const LogEntry& entry, const Task& task,
              const Findings& findings) {
  if (findings.refusal) return *findings.refusal;
  try {
    const auto event = entry.event();
    auto circumstances = findings.circumstances;
    circumstances.is_landing = may_withdraw(event.kind) && is_landing(project, task);
    circumstances.from_own_thread = !task.thread_id.empty() && entry.caller == task.thread_id;
    circumstances.from_elsewhere =
        !task.thread_id.empty() && !circumstances.from_own_thread && has_seen_hooks(project);
    return apply(edits, event, circumstances);
  } catch (const Error& failure) {
    if (failure.category() == ErrorCategory::Storage) throw;  // the database failed, not the request
    return failure;
  }
}

// Returns the result to store.
std::string apply_one(Project& project, const LogEntry& entry, const Findings& findings) {
  const auto before = project.require_task(entry.task);
  TaskEdits edits(project.tasks());
  const auto verdict = judge(project, edits, entry, before, findings);
  if (verdict.refusal) return write_rejection(entry, *verdict.refusal);

  const auto changes = std::move(edits).finish();
  if (verdict.effect == Effect::Canceled) answer_approvals_above(project, changes, entry.task);
  project.store().save(changes);
  auto task = project.require_task(entry.task);
  answer_dropped_git_work(project, before, task, entry.event());
  record_side_effects(project, entry, task, findings);
  note_turn_in_progress(project, entry, task, verdict.effect);
  const bool withdrew_approval =
      before.approval_event() != 0 && task.approval_event() != before.approval_event();
  return write_result(project, entry, task, verdict.effect, withdrew_approval);
}

}  // namespace

Submission submit(Project& project, const Event& event, const std::string& key, const std::string& caller) {
  auto& store = project.store();
  LogEntry entry{.key = key.empty() ? sys::random_hex(12) : key,
                 .task = event.task,
                 .kind = std::string(spec_of(event.kind).name),
                 .payload = event.payload,
                 .caller = caller};
  auto transaction = store.begin(Access::Write);
  if (auto earlier = store.events().find_by_key(entry.key)) {
    if (earlier->task == entry.task && earlier->kind == entry.kind && earlier->payload == entry.payload)
      return {std::move(*earlier)};
    throw Error(ErrorCode::EventKeyReused, "The event key '" + key + "' already names a different request.",
                "Give each request a key of its own.");
  }
  throw_if(admit_after_pending(project, event));
  entry.sequence = store.events().append(entry);
  transaction.commit();
  return {std::move(entry), true};
}

LogEntry reload(Project& project, const LogEntry& request) {
  return project.store().events().load(request.sequence);
}

std::vector<LogEntry> apply_pending(Project& project) {
  auto& store = project.store();
  std::vector<LogEntry> applied;
  while (auto entry = store.events().find_first_pending()) {
    const auto findings = investigate(project, *entry);
    sys::throw_if_interrupted();
    auto transaction = store.begin(Access::Write);
    if (!reload(project, *entry).is_pending()) continue;  // another caller applied it meanwhile
    entry->result = apply_one(project, *entry, findings);
    store.events().set_result(entry->sequence, entry->result);
    transaction.commit();
    if (sys::has_diagnostics())
      sys::diagnose("event",
                    entry->task.text() + " " + entry->kind + " -> " + read_result(*entry).effect_name);
    applied.push_back(std::move(*entry));
  }
  return applied;
}

}  // namespace control_room
