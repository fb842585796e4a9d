// Tasks as rows. Three columns are derived, and kept current here: `waits`
// (a dependency is not done), `title_stale` (the title may differ from the
// one last handed out) and `title_unsent` (from the one we last sent).
#include <algorithm>

#include "control_room/domain/titles.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "first_of.hpp"
#include "task_columns.hpp"

namespace control_room::store {
namespace {

Task read_task(const Query& row) {
  auto task = read_task_columns(row);
  const auto dependencies = row.text(task_column_count());
  for (const auto number : sys::split(dependencies, ','))
    task.dependencies.push_back(TaskId::require(number));
  std::sort(task.dependencies.begin(), task.dependencies.end());
  return task;
}

template <typename... Values>
std::vector<Task> select_tasks(Database& database, std::string_view condition, const Values&... values) {
  const auto sql = "SELECT " + task_columns() +
                   ", (SELECT group_concat(needs) FROM dependency WHERE task = number) FROM task WHERE " +
                   std::string(condition);
  std::vector<Task> tasks;
  for (auto rows = database.query(sql, values...); rows.next();) tasks.push_back(read_task(rows));
  return tasks;
}

void write_task_row(Database& database, const Task& task, bool retitled) {
  const int title = task_column_count() + 1;
  auto query = database.query(sys::format(
      "REPLACE INTO task({}, waits, handed_title, title_stale, title_unsent) SELECT {}, ifnull(max(waits), "
      "0), "
      "max(handed_title), ?3 IS NOT NULL AND max(handed_title) IS NOT ?{}, ifnull(max(title_unsent), 0) "
      "OR (?{} AND ?3 IS NOT NULL AND EXISTS(SELECT 1 FROM thread)) FROM task WHERE number = ?1",
      task_columns(), task_parameters(), title, title + 1));
  bind_task_columns(query, task);
  query.bind(title, title_of(task));
  query.bind(title + 1, retitled);
  query.next();
}

void refresh_waits(Database& database, std::string_view condition, TaskId id) {
  database.execute(
      "UPDATE task AS waiter SET waits = EXISTS(SELECT 1 FROM dependency JOIN task ON number = needs "
      "WHERE dependency.task = waiter.number AND state <> 'DONE') WHERE " +
          std::string(condition),
      id.number);
}

}  // namespace

std::optional<Task> Store::find_task(TaskId id) {
  return first_of(select_tasks(*database_, "number = ?", id.number));
}

std::optional<Task> Store::find_task_of_thread(const std::string& thread) {
  return first_of(select_tasks(*database_, "thread = ?", thread));
}

std::optional<Task> Store::find_checkout_occupant() {
  auto tasks = load_engaged_tasks();
  std::erase_if(tasks, [](const Task& task) { return !task.occupies_checkout(); });
  return first_of(std::move(tasks));
}

std::optional<Task> Store::find_next_ready(std::int64_t queue_position, Worker worker) {
  return first_of(
      select_tasks(*database_,
                   "queued_position > 0 AND waits = 0 AND (agent IS NULL) = ? AND queue_position > ? "
                   "ORDER BY queue_position LIMIT 1",
                   worker == Worker::Person, queue_position));
}

std::vector<Task> Store::load_queue(std::int64_t most) {
  return select_tasks(*database_, "queue_position > 0 ORDER BY queue_position LIMIT ?", most);
}

std::vector<Task> Store::load_inactive_tasks(std::optional<std::int64_t> most_finished) {
  if (!most_finished) return select_tasks(*database_, "queue_position = 0 ORDER BY number");
  auto tasks = select_tasks(*database_, "state IN ('PLANNING', 'PAUSED') ORDER BY +number");
  const auto unfinished = static_cast<std::ptrdiff_t>(tasks.size());
  auto latest = database_->query(
      "SELECT DISTINCT stint.task FROM stint CROSS JOIN task ON number = stint.task "
      "WHERE stage IN ('DONE', 'CANCELED') AND state = stage ORDER BY sequence DESC LIMIT ?",
      *most_finished);
  while (latest.next()) tasks.push_back(require_task({latest.integer(0)}));
  std::reverse(tasks.begin() + unfinished, tasks.end());
  return tasks;
}

std::vector<Task> Store::load_tasks_needing_user() {
  return select_tasks(*database_,
                      "state IN ('REVIEW', 'BLOCKED', 'RUNNING') AND (state <> 'RUNNING' OR awaiting_user) "
                      "ORDER BY +queue_position");
}

std::vector<Task> Store::load_engaged_tasks() {
  return select_tasks(*database_, "has_workspace + duty + interrupted > 0 ORDER BY number");
}

std::vector<Task> Store::load_open_dependents(TaskId id) {
  return select_tasks(
      *database_,
      "number IN (SELECT task FROM dependency WHERE needs = ?) AND state NOT IN ('DONE', 'CANCELED')",
      id.number);
}

std::vector<Task> Store::load_done_dependents(TaskId id) {
  return select_tasks(
      *database_, "number IN (SELECT task FROM dependency WHERE needs = ?) AND state = 'DONE'", id.number);
}

std::vector<TaskId> Store::list_standing_on(TaskId id) {
  std::vector<TaskId> tasks;
  auto rows = database_->query(
      "SELECT number FROM task WHERE has_workspace + duty + interrupted > 0 AND instr(stands_on || ',', ? || "
      "',')",
      id.text());
  while (rows.next()) tasks.push_back({rows.integer(0)});
  return tasks;
}

std::vector<Task> Store::load_landed_tasks() {
  return select_tasks(*database_,
                      "state IN ('DONE', 'PAUSED') AND landed_commit IS NOT NULL ORDER BY +number");
}

std::vector<Placement> Store::load_placements() {
  std::vector<Placement> placements;
  auto rows = database_->query(
      "SELECT number, queue_position, queued_position FROM task WHERE queue_position > 0 ORDER BY "
      "queue_position");
  while (rows.next()) placements.push_back({{rows.integer(0)}, rows.integer(1), rows.integer(2)});
  return placements;
}

std::map<TaskState, std::int64_t> Store::count_by_state() {
  std::map<TaskState, std::int64_t> counts;
  for (const auto& spec : state_specs())
    counts[spec.state] = database_->integer("SELECT count(*) FROM task WHERE state = ?", spec.name);
  return counts;
}

bool Store::has_queued_tasks() {
  return database_->integer("SELECT 1 FROM task WHERE state = 'QUEUED' LIMIT 1") != 0;
}

void Store::save(const Task& task) {
  const auto before = find_task(task.id);
  const bool retitled = !before || title_of(*before) != title_of(task);
  write_task_row(*database_, task, retitled);
  if (!before || before->state != task.state || before->awaiting_user != task.awaiting_user)
    state_history().append(task);

  if (task.dependencies != (before ? before->dependencies : std::vector<TaskId>())) {
    database_->execute("DELETE FROM dependency WHERE task = ?", task.id.number);
    for (const auto needed : task.dependencies) {
      database_->execute("INSERT INTO dependency VALUES(?, ?)", task.id.number, needed.number);
    }
    refresh_waits(*database_, "number = ?", task.id);
  }
  if (!before || (before->state == TaskState::Done) != (task.state == TaskState::Done)) {
    refresh_waits(*database_, "number IN (SELECT task FROM dependency WHERE needs = ?)", task.id);
  }
}

void Store::save(const Changes& changes) {
  for (const auto& task : changes.tasks) save(task);
  const bool we_send_titles = !changes.placements.empty() && has_seen_hooks();
  for (const auto& placement : changes.placements) {
    database_->execute(
        "UPDATE task SET queue_position = ?2, queued_position = ?3, "
        "title_stale = title_stale OR (thread IS NOT NULL AND queued_position <> ?3), "
        "title_unsent = title_unsent OR (thread IS NOT NULL AND queued_position <> ?3 AND ?4) WHERE number = "
        "?1",
        placement.task.number, placement.queue_position, placement.queued_position, we_send_titles);
  }
  for (const auto& [id, notes] : changes.notes) save_notes(id, notes);
}

std::vector<Task> Store::load_retitled_tasks() {
  auto tasks = select_tasks(*database_, "title_stale = 1 ORDER BY number");
  // Skip a task that is marked as stale but has the title that was last handed out.
  std::erase_if(tasks, [&](const Task& task) {
    return database_->integer("SELECT handed_title = ?2 FROM task WHERE number = ?1", task.id.number,
                              title_of(task)) != 0;
  });
  return tasks;
}

std::vector<Task> Store::load_tasks_with_unsent_titles() {
  return select_tasks(*database_, "title_unsent = 1 ORDER BY number");
}

void Store::mark_title_sent(TaskId id) {
  database_->execute("UPDATE task SET title_unsent = 0 WHERE number = ?", id.number);
}

void Store::forget_title(TaskId id) {
  database_->execute(
      "UPDATE task SET handed_title = NULL, title_stale = 1, title_unsent = ?2 WHERE number = ?1", id.number,
      has_seen_hooks());
}

void Store::mark_title_handed(const Task& task) {
  database_->execute("UPDATE task SET handed_title = ?2, title_stale = 0 WHERE number = ?1", task.id.number,
                     title_of(task));
}

}  // namespace control_room::store
