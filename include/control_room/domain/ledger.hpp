// One change to the project, in the making. A ledger reads only the tasks
// that the rules touch, so an event costs the same among ten tasks as among
// ten thousand, and it writes nothing: dropping it rejects the change.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "control_room/domain/notes.hpp"
#include "control_room/domain/queue.hpp"
#include "control_room/domain/task.hpp"

namespace control_room {

// The project as it stands: the database, or a few maps in a test.
class Records {
 public:
  virtual ~Records() = default;
  virtual std::optional<Task> find_task(TaskId id) = 0;
  virtual std::optional<Task> find_checkout_occupant() = 0;
  virtual std::vector<Placement> load_placements() = 0;
  virtual Notes load_notes(TaskId id) = 0;

  Task require_task(TaskId id);
  // The dependencies of `task` that are not DONE.
  std::vector<Task> load_unmet_dependencies(const Task& task);
};

struct Changes {
  std::vector<Task> tasks;
  std::vector<Placement> placements;  // of other tasks
  std::map<TaskId, Notes> notes;
};

class Ledger {
 public:
  explicit Ledger(Records& records) : records_(&records) {}

  // The project before this change.
  Records& before() { return *records_; }
  Task& edit(TaskId id);
  Notes& edit_notes(TaskId id);
  Queue& queue();
  // Keeps the queue, and the fields that belong to only some states, in step with the new state.
  void set_state(Task& task, TaskState state);

  [[nodiscard]] Changes finish() &&;

 private:
  Records* records_;
  std::map<TaskId, Task> tasks_;
  std::map<TaskId, Notes> notes_;
  std::optional<Queue> queue_;
};

}  // namespace control_room
