// The order of the active tasks. Only QUEUED ones count as waiting; the others keep their place without
// using up a waiting position.
#pragma once

#include <cstdint>
#include <vector>

#include "control_room/domain/ids.hpp"

namespace control_room {

struct Placement {
  TaskId task;
  std::int64_t queue_position = 0;
  std::int64_t queued_position = 0;  // 0 for a task that is not waiting

  bool operator==(const Placement&) const = default;
};

class Queue {
 public:
  explicit Queue(const std::vector<Placement>& in_order);

  // These put a task in the queue as waiting, or move it if it is there already.
  void put_last(TaskId task);
  void put_before(TaskId task, TaskId other);
  void put_after(TaskId task, TaskId other);
  void put_at(TaskId task, std::int64_t waiting_position);

  void set_waiting(TaskId task, bool waiting);
  void remove(TaskId task);
  [[nodiscard]] std::int64_t waiting_count() const;
  // The new places of just those tasks whose positions differ from the ones given at construction.
  [[nodiscard]] std::vector<Placement> changes() const;

 private:
  struct Slot {
    Placement stored;
    bool waiting = false;
  };
  std::vector<Slot>::iterator find(TaskId task);
  Slot take(TaskId task);

  std::vector<Slot> slots_;
};

}  // namespace control_room
