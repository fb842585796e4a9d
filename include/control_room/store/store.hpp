// A project's state. Tables hold the present; the event log holds each request and what came of it.
// Callers group writes with `begin`, and never run Git or a child process inside a transaction.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "control_room/domain/task_edits.hpp"
#include "control_room/domain/turn.hpp"
#include "control_room/store/event_log.hpp"
#include "control_room/store/state_history.hpp"

namespace control_room::store {

class Store final : public TaskSource {
 public:
  // Nothing if no project is stored there. Write access converts an older format; read access refuses it.
  // `checked_out` is the primary checkout's branch, which converting the Node program's state needs.
  static std::optional<Store> open(const fs::path& file, Access access, const Branch& checked_out);
  // Whose state that is, in any format of ours. Empty if even that cannot be read.
  static fs::path peek_root(const fs::path& file);
  // Does nothing, and returns false, if another process has just done the same.
  static bool create(const fs::path& file, const ProjectRecord& project);

  [[nodiscard]] Transaction begin(Access access) { return {*database_, access}; }
  [[nodiscard]] std::unique_ptr<Transaction> begin_reading() {
    return std::make_unique<Transaction>(*database_, Access::Read);
  }
  [[nodiscard]] EventLog events() { return EventLog(*database_); }
  [[nodiscard]] const fs::path& file() const { return database_->file(); }
  [[nodiscard]] StateHistory state_history() { return StateHistory(*database_); }
  // Differs from the last answer if another process has written since. It takes microseconds.
  std::int64_t version();

  // SQLite's complaints about the file; none if it is sound.
  std::vector<std::string> check_integrity();

  ProjectRecord load_project();
  void save_project(const ProjectRecord& project);
  std::map<std::string, std::string> load_settings();
  // An empty value removes the setting.
  void save_setting(const std::string& name, const std::string& value);

  std::optional<Exclusion> find_exclusion(const std::string& thread);
  void add_exclusion(const std::string& thread, const std::string& reason);
  void remove_exclusion(const std::string& thread);

  std::optional<Task> find_task(TaskId id) override;
  std::optional<Task> find_task_of_thread(const std::string& thread);
  std::optional<Task> find_checkout_occupant() override;
  // The first QUEUED task past `queue_position` whose dependencies are done.
  std::optional<Task> find_next_ready(std::int64_t queue_position, Worker worker = Worker::Person);
  std::vector<Task> load_queue(std::int64_t most = -1);
  // Of the done and canceled ones, only the latest `most_finished`, which then come last, as they finished.
  std::vector<Task> load_inactive_tasks(std::optional<std::int64_t> most_finished = std::nullopt);
  // In queue order: those in review, blocked, or waiting for an answer.
  std::vector<Task> load_tasks_needing_user();
  // Those with a workspace, pending Git work or an interrupted step.
  std::vector<Task> load_engaged_tasks();
  std::vector<Task> load_open_dependents(TaskId id);
  std::vector<Task> load_done_dependents(TaskId id);
  std::vector<TaskId> list_standing_on(TaskId id) override;
  // Those that are done or paused, and whose landing made a commit.
  std::vector<Task> load_landed_tasks();
  std::vector<Placement> load_placements() override;
  std::map<TaskState, std::int64_t> count_by_state();
  bool has_queued_tasks();
  void save(const Task& task);
  void save(const Changes& changes);

  // Tasks with a thread whose title differs from the one last handed out, by number.
  std::vector<Task> load_retitled_tasks();
  void mark_title_handed(const Task& task);
  // Those whose title has changed since we ourselves last sent it. None until hooks have been seen.
  std::vector<Task> load_tasks_with_unsent_titles();
  void mark_title_sent(TaskId id);
  // For a task that has moved to a new thread.
  void forget_title(TaskId id);

  std::optional<Turn> find_turn(const std::string& thread);
  void save_turn(const std::string& thread, const Turn& turn);
  bool has_seen_hooks();

  Notes load_notes(TaskId id) override;
  // A JSON value that belongs to a task; null if there is none. Saving null removes it.
  Json load_record(TaskId id, std::string_view kind, std::int64_t number = 0);
  void save_record(TaskId id, std::string_view kind, const Json& body, std::int64_t number = 0);
  // Records that are only ever added to. Appending returns the new one's number, from 1.
  std::vector<Json> load_series(TaskId id, std::string_view kind);
  std::int64_t append_to_series(TaskId id, std::string_view kind, const Json& body);

 private:
  explicit Store(std::unique_ptr<Database> database) : database_(std::move(database)) {}
  void save_notes(TaskId id, const Notes& notes);
  void convert_node_state(const Branch& checked_out);

  std::unique_ptr<Database> database_;
};

}  // namespace control_room::store
