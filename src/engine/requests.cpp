#include "control_room/engine/requests.hpp"

#include <algorithm>

#include "control_room/domain/rules.hpp"
#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/overlaps.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/engine/task_change.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/log.hpp"
#include "start_obstacles.hpp"

namespace control_room::engine {
namespace {

// What the repository says about a request, read before its transaction begins.
// NOLINTNEXTLINE(bugprone-exception-escape): the check misreads Json's move constructor
struct Findings {
  Facts facts;
  Json reviewed_files;
};

std::string find_start_obstacle(Project& project, const Task& task, WorkspaceMode requested) {
  const auto mode = mode_for(task, requested);
  git::Repository repository(project.primary());
  auto obstacle = mode == WorkspaceMode::Shared ? find_checkout_obstacle(project, repository) : "";
  return obstacle.empty() ? find_task_obstacle(project, repository, task, mode) : obstacle;
}

Findings investigate(Project& project, const store::LogEntry& entry) {
  const auto is = [&](EventKind kind) { return entry.kind == spec_of(kind).name; };
  Findings findings;
  if (!is(EventKind::Run) && !is(EventKind::RunIsolated) && !is(EventKind::Review)) return findings;

  const auto task = project.store().require_task(entry.task);
  findings.facts.workspace_missing = project.has_lost_worktree(task);
  try {
    if (is(EventKind::Review)) {
      findings.reviewed_files =
          describe_reviewed_files(project, task, entry.payload.contains("includePreexisting"));
      findings.reviewed_files["overlaps"] = describe_overlaps(project, task.id);
    } else if (!task.is_at_work()) {
      findings.facts.start_obstacle = find_start_obstacle(
          project, task, is(EventKind::Run) ? WorkspaceMode::Shared : WorkspaceMode::Isolated);
    }
  } catch (const std::exception& failure) {
    // One task's broken workspace must not hold up the requests behind it.
    findings.facts.start_obstacle = Error::from(failure).message_and_hint();
    findings.reviewed_files = {{"changedFiles", Json::array()},
                               {"preexistingFiles", Json::array()},
                               {"workspaceProblem", findings.facts.start_obstacle}};
  }
  return findings;
}

// Null at a task's first review.
Json compare_reviews(const Json& before, const Json& now) {
  if (!before.is_array() || !now.is_array()) return {};
  using Versions = std::map<std::string, std::string>;
  const auto read = [](const Json& pairs) {
    Versions versions;
    for (const auto& pair : pairs) versions[pair.at(0).get<std::string>()] = pair.at(1).get<std::string>();
    return versions;
  };
  auto old_versions = read(before);
  auto new_versions = read(now);
  Versions differing;
  std::set_symmetric_difference(old_versions.begin(), old_versions.end(), new_versions.begin(),
                                new_versions.end(), std::inserter(differing, differing.end()));
  std::vector<std::string> paths;
  for (const auto& [path, version] : differing) paths.push_back(path);
  return describe_paths(paths);
}

void record_side_effects(Project& project, const store::LogEntry& entry, const Task& task,
                         Json reviewed_files) {
  auto& store = project.store();
  const auto event = entry.event();
  if (event.kind == EventKind::Ask) {
    store.save_document(task.id, "question", {{"text", field_text(event.payload, "question")}});
  }
  if (event.kind == EventKind::Rework) {
    store.save_document(task.id, "checks", {});
    const bool from_user = entry.caller.empty() || entry.caller != task.thread_id;
    if (from_user && event.payload.contains("summary")) {
      const auto question = text_at(store.load_document(task.id, "question"), "text");
      add_change_request(
          project, task.id,
          (question.empty() ? "" : "Asked: " + question + "\nAnswer: ") + event.payload.at("summary"));
    }
  }
  if (!task.awaiting_user) store.save_document(task.id, "question", {});
  if (event.kind == EventKind::Review) {
    reviewed_files["summary"] = text_or_null(field_text(event.payload, "summary"));
    const auto versions = reviewed_files.value("versions", Json());
    reviewed_files.erase("versions");
    reviewed_files["changedSinceLastReview"] =
        compare_reviews(store.load_document(task.id, "reviewed-versions"), versions);
    store.save_document(task.id, "reviewed-versions", versions);
    store.save_document(task.id, "review", reviewed_files);
    close_change_requests(project, task.id);
  }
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
    case EventKind::ApproveAndPause:
      return {{"commitMessage", event.payload.contains("commitMessage")
                                    ? given("commitMessage")
                                    : text_or_null(task.proposed_subject)}};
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
  try {
    event = entry.event();
    auto facts = findings.facts;
    const auto thread = store.require_task(entry.task).thread_id;
    facts.from_own_thread = !thread.empty() && entry.caller == thread;
    facts.from_elsewhere = !thread.empty() && !facts.from_own_thread && store.has_seen_hooks();
    action = apply(ledger, event, facts);
  } catch (const Error& refusal) {
    if (refusal.code().starts_with("STATE_")) throw;  // the database failed, not the request
    return {{"eventKey", entry.key},   {"action", "REJECTED"},   {"taskId", entry.task.text()},
            {"error", refusal.what()}, {"code", refusal.code()}, {"hint", refusal.hint()}};
  }
  store.save(std::move(ledger).finish());
  const auto task = store.require_task(entry.task);
  record_side_effects(project, entry, task, findings.reviewed_files);
  note_turn_in_progress(project, entry, task, action);
  Json result{{"eventKey", entry.key}, {"action", action}, {"task", describe_task(project, task)}};
  result.update(describe_details(project, event, task));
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
  admit(store, event);
  entry.sequence = store.events().append(entry);
  transaction.commit();
  return {std::move(entry), true};
}

std::vector<store::LogEntry> apply_pending(Project& project) {
  auto& store = project.store();
  std::vector<store::LogEntry> applied;
  while (auto entry = store.events().find_first_pending()) {
    const auto findings = investigate(project, *entry);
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
