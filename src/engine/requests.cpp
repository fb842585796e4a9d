#include "control_room/engine/requests.hpp"

#include "approval.hpp"
#include "approval_guards.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/overlaps.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/engine/task_change.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/sys/log.hpp"
#include "forecast.hpp"
#include "review.hpp"
#include "start_obstacles.hpp"
#include "withdrawal.hpp"

namespace control_room::engine {
namespace {

// What the repository says about a request, read before its transaction begins.
// NOLINTNEXTLINE(bugprone-exception-escape): the check misreads Json's move constructor
struct Findings {
  Facts facts;
  std::optional<Review> review;
  std::optional<Approval> approval;
  std::optional<Error> refusal;
};

std::string find_start_obstacle(Project& project, const Task& task, WorkspaceMode requested) {
  const auto mode = mode_for(task, requested);
  // Nothing is added here, but it costs less to open this way.
  git::Repository repository(project.primary(), git::ForAdding{});
  auto obstacle = mode == WorkspaceMode::Shared ? find_checkout_obstacle(project, repository) : "";
  return obstacle.empty() ? find_task_obstacle(project, repository, task, mode) : obstacle;
}

void investigate_approval(Project& project, const Task& task, const Event& request, Findings& findings) {
  if (!task.is_at_work()) return require_landed_as_shown(project, task, request);
  if (task.state == TaskState::Approved)
    findings.facts.repeats_approval = repeats_approval(project, task, request);
  if (findings.facts.repeats_approval) return;
  findings.approval = read_approval_if_still(project, task, request);
  // An agent that is still at work is not stopped for an approval that cannot land.
  if (findings.approval && task.state == TaskState::Running && !task.agent.empty())
    findings.refusal = findings.approval->refusal;
}

Findings investigate(Project& project, const store::LogEntry& entry) {
  const auto* spec = find_event_spec(entry.kind);
  Findings findings;
  if (spec == nullptr) return findings;
  const auto kind = spec->kind;
  const bool starts = kind == EventKind::Run || kind == EventKind::RunIsolated;
  if (!starts && kind != EventKind::Review && !may_withdraw(kind)) return findings;

  const auto task = starts ? project.store().require_task(entry.task) : await_base(project, entry.task);
  findings.facts.workspace_missing = project.has_lost_worktree(task);
  try {
    if (kind == EventKind::Review) findings.review = prepare_review(project, task, entry.payload);
    if (is_approval(kind)) investigate_approval(project, task, entry.event(), findings);
    if (starts && !task.is_at_work())
      findings.facts.start_obstacle = find_start_obstacle(
          project, task, kind == EventKind::Run ? WorkspaceMode::Shared : WorkspaceMode::Isolated);
  } catch (const std::exception& failure) {
    // One task's broken workspace must not hold up the requests behind it.
    const auto cause = Error::from(failure);
    findings.facts.start_obstacle = cause.message_and_hint();
    if (cause.code() == "STALE_APPROVAL") findings.refusal = cause;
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
  // If this approval returns, the next must not land what this one left out.
  auto selection = load_selection(project, task);
  selection.add({{"exclude", field_text(event.payload, "exclude")}});
  save_selection(project, task.id, selection);
}

void record_side_effects(Project& project, const store::LogEntry& entry, Task& task,
                         const Findings& findings) {
  auto& store = project.store();
  const auto event = entry.event();
  if (event.kind == EventKind::Ask) {
    store.save_document(task.id, "question", {{"text", field_text(event.payload, "question")}});
  }
  if (event.kind == EventKind::Rework) {
    forget_check_results(project, task);
    const bool from_user = entry.caller.empty() || entry.caller != task.thread_id;
    if (from_user && event.payload.contains("summary")) {
      const auto question = text_at(store.load_document(task.id, "question"), "text");
      add_change_request(
          project, task.id,
          (question.empty() ? "" : "Asked: " + question + "\nAnswer: ") + event.payload.at("summary"));
    }
  }
  if (!task.awaiting_user) store.save_document(task.id, "question", {});
  if (findings.review) store_review(project, task, *findings.review, event.payload);
  if (task.approval_event() == event.sequence) store_approval(project, task, event, findings.approval);
  if (task.thread_id.empty()) return;
  if (event.kind == EventKind::Reopen) store.remove_exclusion(task.thread_id);
  if (event.kind == EventKind::Exclude) {
    const auto reason = field_text(event.payload, "exclusionReason");
    store.add_exclusion(task.thread_id, reason.empty() ? "Left by request" : reason);
  }
}

// An agent whose task is stopped from elsewhere may go on writing files until its turn ends.
void note_turn_in_progress(Project& project, const store::LogEntry& entry, const Task& task,
                           std::string_view action) {
  auto turn = project.store().find_turn(task.thread_id);
  if (!turn || !turn->open || !task.has_workspace) return;
  if (action == "CANCELED" || action == "BLOCKED") turn->must_end = entry.caller != task.thread_id;
  // Canceling again is the way out if Codex never reports the turn's end.
  if (action == "RESUMED" || action == "REWORK_STARTED" || action == "CANCELLATION_ALREADY_RECORDED")
    turn->must_end = false;
  project.store().save_turn(task.thread_id, *turn);
}

Json describe_details(Project& project, const Event& event, const Task& task) {
  const auto given = [&](const char* key) { return text_or_null(field_text(event.payload, key)); };
  switch (event.kind) {
    case EventKind::Enqueue:
      return {{"reviewPacket", describe_packet(project, task)}};
    case EventKind::Review:
      return {{"summary", given("summary")},
              {"commitMessage", text_or_null(task.proposed_subject)},
              {"reviewPacket", describe_packet(project, task)}};
    case EventKind::Card:
      return {{"card", describe_card(project, task)}};
    case EventKind::Rework:
      return {{"summary", given("summary")}};
    case EventKind::AddDependency:
    case EventKind::RemoveDependency:
      return {{"dependencies", to_texts(task.dependencies)}};
    case EventKind::Decide:
      return {{"decisionId", decision_id(project.store().load_notes(task.id).decisions.size() - 1)}};
    case EventKind::Approve:
    case EventKind::ApproveAndPause: {
      Json details{{"commitMessage", event.payload.contains("commitMessage")
                                         ? given("commitMessage")
                                         : text_or_null(task.proposed_subject)}};
      if (task.approval_event() != 0 && task.approval_event() != event.sequence)
        details["repeats"] = task.approval_event();
      return details;
    }
    case EventKind::Cancel:
    case EventKind::Exclude: {
      auto waiting = Json::array();
      for (const auto& dependent : project.store().load_open_dependents(task.id))
        waiting.push_back(dependent.id.text());
      return {{"excluded", event.kind == EventKind::Exclude}, {"waitingTasks", std::move(waiting)}};
    }
    default:
      return Json::object();
  }
}

Json apply_one(Project& project, const store::LogEntry& entry, const Findings& findings) {
  auto& store = project.store();
  Ledger ledger(store);
  Event event;
  std::string_view action;
  const auto before = store.require_task(entry.task);
  try {
    event = entry.event();
    if (findings.refusal) throw Error(*findings.refusal);
    auto facts = findings.facts;
    const auto& thread = before.thread_id;
    facts.is_landing = may_withdraw(event.kind) && is_landing(project, before);
    facts.from_own_thread = !thread.empty() && entry.caller == thread;
    facts.from_elsewhere = !thread.empty() && !facts.from_own_thread && store.has_seen_hooks();
    action = apply(ledger, event, facts);
  } catch (const Error& refusal) {
    if (refusal.code().starts_with("STATE_")) throw;  // the database failed, not the request
    return describe_rejection(entry, refusal);
  }
  store.save(std::move(ledger).finish());
  auto task = store.require_task(entry.task);
  answer_dropped_duties(project, before, task, event);
  record_side_effects(project, entry, task, findings);
  note_turn_in_progress(project, entry, task, action);
  Json result{{"eventKey", entry.key}, {"action", action}, {"task", describe_task(project, task)}};
  result.update(describe_details(project, event, task));
  if (before.approval_event() != 0 && task.approval_event() != before.approval_event())
    result["withdrewApproval"] = true;
  return result;
}

}  // namespace

Submission submit(Project& project, const Event& event, const std::string& key, const std::string& caller) {
  auto& store = project.store();
  store::LogEntry entry{.key = key.empty() ? sys::random_hex(12) : key,
                        .task = event.task,
                        .kind = std::string(spec_of(event.kind).name),
                        .payload = event.payload,
                        .caller = caller};
  auto transaction = store.begin(Access::Write);
  if (auto earlier = store.events().find_by_key(entry.key)) {
    if (earlier->task == entry.task && earlier->kind == entry.kind && earlier->payload == entry.payload)
      return {std::move(*earlier)};
    throw Error("EVENT_KEY_REUSED", "The event key '" + key + "' already names a different request.",
                "Give each request a key of its own.");
  }
  admit_after_pending(project, event);
  entry.sequence = store.events().append(entry);
  transaction.commit();
  return {std::move(entry), true};
}

Json describe_rejection(const store::LogEntry& entry, const Error& refusal) {
  return {{"eventKey", entry.key},   {"action", "REJECTED"},   {"taskId", entry.task.text()},
          {"error", refusal.what()}, {"code", refusal.code()}, {"hint", refusal.hint()}};
}

std::int64_t event_behind(const store::LogEntry& request) {
  const auto& first = member(request.result, "repeats");
  return first.is_null() ? request.sequence : first.get<std::int64_t>();
}

std::vector<store::LogEntry> apply_pending(Project& project) {
  auto& store = project.store();
  std::vector<store::LogEntry> applied;
  while (auto entry = store.events().find_first_pending()) {
    const auto findings = investigate(project, *entry);
    sys::throw_if_interrupted();
    auto transaction = store.begin(Access::Write);
    if (!store.events().load(entry->sequence).result.is_null())
      continue;  // another caller applied it meanwhile
    entry->result = apply_one(project, *entry, findings);
    store.events().set_result(entry->sequence, entry->result);
    transaction.commit();
    sys::diagnose("event",
                  entry->task.text() + " " + entry->kind + " -> " + text_at(entry->result, "action"));
    applied.push_back(std::move(*entry));
  }
  return applied;
}

}  // namespace control_room::engine
