// A change to the project's tasks that has not been saved yet. It reads only the tasks that the rules touch,
// so an event costs the same among ten tasks as among ten thousand. It writes nothing, so dropping it undoes
// it.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "control_room/domain/notes.hpp"
#include "control_room/domain/queue.hpp"
#include "control_room/domain/task.hpp"

namespace control_room {

Error unknown_task(TaskId id);

// The project as it stands: the database, or a few maps in a test.
class TaskSource {
 public:
  virtual ~TaskSource() = default;
  virtual std::optional<Task> find_task(TaskId id) = 0;
  virtual std::optional<Task> find_checkout_occupant() = 0;
  virtual std::vector<Placement> load_placements() = 0;
  virtual Notes load_notes(TaskId id) = 0;
  // The tasks that have `id` in their `stands_on`.
  virtual std::vector<TaskId> list_standing_on(TaskId id) = 0;

  Task require_task(TaskId id);
  // The dependencies of `task` that are not DONE.
  std::vector<Task> load_unmet_dependencies(const Task& task);
};

struct Changes {
  std::vector<Task> tasks;
  std::vector<Placement> placements;  // of other tasks
  std::map<TaskId, Notes> notes;
};

class TaskEdits {
 public:
  explicit TaskEdits(TaskSource& source) : source_(&source) {}

  // The project before this change.
  TaskSource& before() { return *source_; }
  Task& edit(TaskId id);
  Notes& edit_notes(TaskId id);
  Queue& queue();
  // Keeps the queue, and the fields that belong to only some states, in step with the new state.
  void set_state(Task& task, TaskState state);

  [[nodiscard]] Changes finish() &&;

 private:
  TaskSource* source_;
  std::map<TaskId, Task> tasks_;
  std::map<TaskId, Notes> notes_;
  std::optional<Queue> queue_;
};

}  // namespace control_room
