// Converts the Node ControlRoom's database where it stands. Its tables have plural names and ours singular
// ones, so both sets exist side by side until the caller's one transaction commits.
#include "control_room/domain/effect.hpp"
#include "control_room/domain/event_table.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/json_fields.hpp"
#include "control_room/sys/temporary_folder.hpp"
#include "control_room/sys/text.hpp"
#include "schema.hpp"

namespace control_room::store {
namespace {

using enum TaskState;

// The caller holds the write lock, so a second connection copies exactly what is about to be converted.
void back_up(const fs::path& file) {
  const sys::TemporaryFolder folder(file.parent_path());
  const auto draft = folder.path() / "backup";
  Database(file, Access::Read).execute("VACUUM INTO ?", draft.string());
  sys::fault_point("backup copied");
  const fs::path backup = file.string() + ".node-backup";
  sys::replace_file(backup, sys::find_file_text(draft).value());
  fs::permissions(backup, fs::perms::owner_read | fs::perms::owner_write);
}

std::vector<std::string> load_table_names(Database& database) {
  std::vector<std::string> names;
  auto rows =
      database.query("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
  while (rows.next()) names.push_back(rows.text(0));
  return names;
}

Task read_node_task(const Query& row, const Branch& checked_out) {
  const auto state = parse_state(row.text(3));
  if (!state) {
    throw Error(ErrorCode::StateUnknown,
                "The Node ControlRoom's state has a task that is '" + sys::printable(row.text(3)) + "'.",
                "Finish or cancel that task with the Node program. The file has not been changed.");
  }
  Task task{.id = {row.integer(0)},
            .name = row.text(1),
            .thread_id = row.text(2),
            .state = *state,
            .prior_state = *state == Approved ? Review : parse_state(row.text(4)),
            .awaiting_user = *state == Running && row.integer(5) != 0,
            .mode = row.text(6) == "isolated" ? WorkspaceMode::Isolated : WorkspaceMode::Shared,
            .base_commit = {row.text(7)},
            .approved_commit = {row.text(8)},
            .landed_commit = {row.text(9)}};

  const bool isolated = task.mode == WorkspaceMode::Isolated;
  const bool has_worktree = isolated && !row.text(10).empty() && fs::exists(row.text(10));
  // The Node program leaves the checkout on a canceled task's branch; we release it.
  const bool left_in_checkout = !isolated && checked_out == worker_branch(task.id);
  task.has_workspace = task.is_at_work() || (task.state == Blocked && task.prior_state != Queued) ||
                       has_worktree || left_in_checkout;
  // It also lets others take the checkout from a blocked task, which then resumes in a worktree of its own.
  if (task.state == Blocked && task.has_workspace && !isolated && !left_in_checkout &&
      checked_out.name != row.text(11)) {
    task.mode = WorkspaceMode::Isolated;
    task.conflicted = true;
  }
  if (task.state == Approved) task.git_work = GitWork::Land;
  if (task.state == Queued && isolated) task.git_work = GitWork::Start;
  if (!is_active(task.state) && left_in_checkout) task.git_work = GitWork::Release;
  return task;
}

std::map<TaskId, Task> load_tasks(Database& database, const Branch& checked_out) {
  std::map<TaskId, Task> tasks;
  std::int64_t position = 0;
  std::int64_t waiting = 0;
  auto rows = database.query(
      "SELECT task_number, semantic_name, thread_id, state, blocked_from_state, awaiting_user, "
      "workspace_mode, base_commit, approved_commit, integrated_commit, worktree_path, (SELECT base_branch "
      "FROM projects) FROM tasks ORDER BY queue_position IS NULL, queue_position, task_number");
  while (rows.next()) {
    auto task = read_node_task(rows, checked_out);
    if (is_active(task.state)) task.queue_position = ++position;
    if (task.state == Queued) task.queued_position = ++waiting;
    tasks.emplace(task.id, std::move(task));
  }
  auto links = database.query(
      "SELECT DISTINCT task_id, depends_on_id FROM dependencies ORDER BY length(depends_on_id), 2");
  while (links.next())
    tasks.at(TaskId::require(links.text(0))).dependencies.push_back(TaskId::require(links.text(1)));
  return tasks;
}

LogEntry read_entry(const Query& row) {
  LogEntry entry{.key = row.text(0),
                 .task = TaskId::require(row.text(1)),
                 .kind = row.text(2),
                 .created_at = row.text(4)};
  const auto payload = parse_json(row.text(3));
  if (!row.text(5).empty()) entry.result = row.text(6).empty() ? "{}" : to_text(parse_json(row.text(6)));

  // Two kinds of ours are variants in its payloads.
  if (text_at(payload, "approvalTarget") == "PAUSED") entry.kind = spec_of(EventKind::ApproveAndPause).name;
  if (!text_at(payload, "exclusionReason").empty()) entry.kind = spec_of(EventKind::Exclude).name;
  for (const auto& [key, value] : payload.items()) {
    if (value.is_null() || key == "approvalTarget" || key == "cancelSource") continue;
    entry.payload[key] = value.is_string() ? value.get<std::string>() : to_text(value);
  }
  return entry;
}

// The Node program keeps these only in its events.
void recall(const LogEntry& entry, Task& task, Notes& notes) {
  const auto kind = entry.event_kind();
  const auto action = entry.is_pending() ? "" : text_at(parse_json(entry.result), "action");
  const auto effect = parse_effect(action);
  if (!kind || action.empty() || effect == Effect::Rejected) return;
  if (kind == EventKind::Model) {
    notes.final_model = change_model({}, entry.payload);
    if (notes.baseline_model.empty()) notes.baseline_model = notes.final_model;
  }
  if (kind == EventKind::Decide) notes.decisions.push_back(read_decision(entry.payload));
  if (effect == Effect::Blocked && task.state == Blocked) task.blocked_reason = entry.event().reason;
  if (effect == Effect::Approved && task.state == Approved) task.git_work_event = entry.sequence;
}

}  // namespace

void Store::convert_node_state(const Branch& checked_out) {
  auto& database = *database_;
  back_up(database.file());
  sys::fault_point("backup kept");
  const auto node_tables = load_table_names(database);
  migrate(database);
  database.run_script(
      "INSERT INTO project(root, console_thread, base_branch, next_task) "
      "SELECT project_root, coordinator_thread_id, base_branch, next_task_number FROM projects LIMIT 1;"
      "INSERT INTO exclusion SELECT thread_id, reason, created_at FROM task_exclusions");

  auto tasks = load_tasks(database, checked_out);
  std::map<TaskId, Notes> notes;
  for (auto rows = database.query(
           "SELECT event_key, task_id, kind, ifnull(payload_json, '{}'), created_at, processed_at, "
           "result_json FROM events ORDER BY sequence");
       rows.next();) {
    auto entry = read_entry(rows);
    entry.sequence = events().append(entry);
    recall(entry, tasks.at(entry.task), notes[entry.task]);
  }
  for (auto& [id, task] : tasks) {
    // With no approval on record there is nothing to land on the user's word.
    if (task.state == Approved && task.git_work_event == 0) {
      task.state = Review;
      task.prior_state.reset();
      task.git_work = GitWork::None;
    }
    save(task);
    save_notes(id, notes[id]);
    mark_title_handed(task);
  }
  for (const auto& table : node_tables) database.run_script("DROP TABLE \"" + table + "\"");
  sys::fault_point("state converted");
}

}  // namespace control_room::store
