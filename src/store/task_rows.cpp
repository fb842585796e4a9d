// Tasks as rows. Three columns are derived, and kept current here: `waits`
// (a dependency is not done), `title_stale` (the title may differ from the
// one last handed out) and `title_unsent` (from the one we last sent).
#include <algorithm>

#include "control_room/domain/titles.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/text.hpp"
#include "first_of.hpp"

namespace control_room::store {
namespace {

constexpr std::string_view columns =
    "number, name, thread, state, prior_state, blocked_reason, awaiting_user, queue_position, "
    "queued_position, obstacle, isolated, has_workspace, base_commit, approved_commit, landed_commit, "
    "proposed_subject, includes_preexisting, conflicted, duty, duty_event, interrupted, pending_brief, "
    "sent_brief, agent, later_duties, latest_revision, reviewed_revision";

// As "3:17,4:18": each duty's number, and its event's.
std::string write_duties(const std::vector<RequestedDuty>& duties) {
  std::vector<std::string> items;
  items.reserve(duties.size());
  for (const auto& [duty, event] : duties)
    items.push_back(std::to_string(static_cast<int>(duty)) + ":" + std::to_string(event));
  return sys::join(items, ",");
}

std::vector<RequestedDuty> read_duties(const std::string& text) {
  std::vector<RequestedDuty> duties;
  for (const auto item : sys::split(text, ',')) {
    const auto numbers = sys::split(item, ':');
    duties.push_back({static_cast<Duty>(parse_positive(numbers.at(0)).value()),
                      parse_positive(numbers.at(1)).value_or(0)});
  }
  return duties;
}

Task read_task(const Query& row) {
  Task task{
      .id = {row.integer(0)},
      .name = row.text(1),
      .thread_id = row.text(2),
      .agent = row.text(23),
      .state = parse_state(row.text(3)).value(),
      .prior_state = parse_state(row.text(4)),
      .blocked_reason = row.text(5),
      .awaiting_user = row.integer(6) != 0,
      .queue_position = row.integer(7),
      .queued_position = row.integer(8),
      .obstacle = row.text(9),
      .mode = row.integer(10) != 0 ? WorkspaceMode::Isolated : WorkspaceMode::Shared,
      .has_workspace = row.integer(11) != 0,
      .base_commit = {row.text(12)},
      .approved_commit = {row.text(13)},
      .landed_commit = {row.text(14)},
      .proposed_subject = row.text(15),
      .includes_preexisting = row.integer(16) != 0,
      .conflicted = row.integer(17) != 0,
      .latest_revision = row.integer(25),
      .reviewed_revision = row.integer(26),
      .duty = static_cast<Duty>(row.integer(18)),
      .duty_event = row.integer(19),
      .later_duties = read_duties(row.text(24)),
      .interrupted = row.integer(20) != 0,
      .pending_brief = row.integer(21),
      .sent_brief = row.integer(22),
  };
  const auto dependencies = row.text(27);
  for (const auto number : sys::split(dependencies, ','))
    task.dependencies.push_back(TaskId::require(number));
  std::sort(task.dependencies.begin(), task.dependencies.end());
  return task;
}

template <typename... Values>
std::vector<Task> select_tasks(Database& database, std::string_view condition, const Values&... values) {
  const auto sql = "SELECT " + std::string(columns) +
                   ", (SELECT group_concat(needs) FROM dependency WHERE task = number) FROM task WHERE " +
                   std::string(condition);
  std::vector<Task> tasks;
  for (auto rows = database.query(sql, values...); rows.next();) tasks.push_back(read_task(rows));
  return tasks;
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
  for (const auto state : all_states) {
    counts[state] = database_->integer("SELECT count(*) FROM task WHERE state = ?", name_of(state));
  }
  return counts;
}

bool Store::has_queued_tasks() {
  return database_->integer("SELECT 1 FROM task WHERE state = 'QUEUED' LIMIT 1") != 0;
}

void Store::save(const Task& task) {
  const auto before = find_task(task.id);
  const bool retitled = !before || title_of(*before) != title_of(task);
  database_->execute(
      "REPLACE INTO task(" + std::string(columns) +
          ", waits, handed_title, title_stale, title_unsent) SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, "
          "?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21, ?22, ?23, ?24, ?25, ?26, ?27, "
          "ifnull(max(waits), 0), "
          "max(handed_title), ?3 IS NOT NULL AND max(handed_title) IS NOT ?28, ifnull(max(title_unsent), 0) "
          "OR (?29 AND ?3 IS NOT NULL AND EXISTS(SELECT 1 FROM thread)) FROM task WHERE number = ?1",
      task.id.number, task.name, task.thread_id, name_of(task.state),
      task.prior_state ? name_of(*task.prior_state) : "", task.blocked_reason, task.awaiting_user,
      task.queue_position, task.queued_position, task.obstacle, task.mode == WorkspaceMode::Isolated,
      task.has_workspace, task.base_commit.hex, task.approved_commit.hex, task.landed_commit.hex,
      task.proposed_subject, task.includes_preexisting, task.conflicted, static_cast<int>(task.duty),
      task.duty_event, task.interrupted, task.pending_brief, task.sent_brief, task.agent,
      write_duties(task.later_duties), task.latest_revision, task.reviewed_revision, title_of(task),
      retitled);
  if (!before || stage_of(*before) != stage_of(task)) stints().append(task);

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
  // A task that moved away and back is marked, yet has the title that it had.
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
