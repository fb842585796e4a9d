#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "control_room/domain/project_record.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/domain/task_edits.hpp"
#include "control_room/domain/turn.hpp"
#include "control_room/project/location.hpp"

namespace control_room {

namespace store {
class Store;
class Transaction;
}  // namespace store

// While one exists, all that is read from a project is as of one moment. They do not nest.
using ConsistentRead = std::shared_ptr<const store::Transaction>;

// A repository together with its state.
class Project {
 public:
  static std::optional<Project> find(const Location& location, Access access);
  static Project require(const Location& location, Access access);

  // Only the layers that link the store can use this. Commands and front ends read through the functions
  // below, and change state by calling those layers.
  store::Store& store() { return *store_; }

  [[nodiscard]] ConsistentRead begin_reading();
  // Differs from the last answer if another process has written since. It takes microseconds.
  std::int64_t version();

  TaskSource& tasks();
  Task require_task(TaskId id) { return tasks().require_task(id); }
  std::optional<Task> find_task(TaskId id) { return tasks().find_task(id); }
  Notes load_notes(TaskId id) { return tasks().load_notes(id); }

  // See store.hpp for these.
  std::optional<Task> find_task_of_thread(const std::string& thread);
  std::vector<Task> load_queue(std::int64_t most = -1);
  std::vector<Task> load_inactive_tasks(std::optional<std::int64_t> most_finished = std::nullopt);
  std::vector<Task> load_engaged_tasks();
  std::vector<Task> load_open_dependents(TaskId id);
  std::optional<Turn> find_turn(const std::string& thread);
  Settings load_settings();

  // The request with that sequence number.
  Event load_event(std::int64_t sequence);

  [[nodiscard]] const fs::path& database() const;
  [[nodiscard]] const Location& location() const { return location_; }
  [[nodiscard]] const git::Checkout& primary() const { return location_.primary; }
  [[nodiscard]] const fs::path& root() const { return location_.primary.folder; }
  [[nodiscard]] fs::path state_folder() const { return database().parent_path(); }
  [[nodiscard]] std::string id() const { return state_folder().filename().string(); }
  // As it was when the project was opened, or last changed through `save`.
  [[nodiscard]] const ProjectRecord& record() const { return record_; }
  [[nodiscard]] const Branch& base() const { return record_.base; }
  void reload();
  // Changes the stored record inside the caller's transaction.
  void save(const std::function<void(ProjectRecord&)>& change);

  [[nodiscard]] fs::path worktree_of(TaskId task) const { return worktree_folder(root(), task); }
  // Empty if the task has no workspace.
  [[nodiscard]] fs::path workspace_of(const Task& task) const;
  [[nodiscard]] bool has_lost_worktree(const Task& task) const;
  // The task whose work is in the shared checkout, whether or not it is still at work.
  std::optional<Task> find_task_with_files_in_checkout();

 private:
  Project(Location location, std::shared_ptr<store::Store> store);

  Location location_;
  std::shared_ptr<store::Store> store_;
  ProjectRecord record_;
};

}  // namespace control_room
