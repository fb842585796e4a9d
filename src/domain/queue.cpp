#include "control_room/domain/queue.hpp"

#include <algorithm>

namespace control_room {

Queue::Queue(const std::vector<Placement>& in_order) {
  slots_.reserve(in_order.size() + 1);
  for (const auto& placement : in_order) slots_.push_back({placement, placement.queued_position > 0});
}

std::vector<Queue::Slot>::iterator Queue::find(TaskId task) {
  return std::find_if(slots_.begin(), slots_.end(),
                      [&](const Slot& slot) { return slot.stored.task == task; });
}

Queue::Slot Queue::take(TaskId task) {
  const auto found = find(task);
  if (found == slots_.end()) return {{task}, true};
  const Slot slot{found->stored, true};
  slots_.erase(found);
  return slot;
}

void Queue::put_last(TaskId task) { slots_.push_back(take(task)); }

void Queue::put_before(TaskId task, TaskId other) {
  const auto slot = take(task);
  slots_.insert(find(other), slot);
}

void Queue::put_after(TaskId task, TaskId other) {
  const auto slot = take(task);
  slots_.insert(find(other) + 1, slot);
}

void Queue::put_at(TaskId task, std::int64_t waiting_position) {
  const auto slot = take(task);
  auto place = slots_.begin();
  for (std::int64_t seen = 0; place != slots_.end(); ++place) {
    if (place->waiting && ++seen == waiting_position) break;
  }
  slots_.insert(place, slot);
}

void Queue::set_waiting(TaskId task, bool waiting) { find(task)->waiting = waiting; }

void Queue::remove(TaskId task) { take(task); }

std::int64_t Queue::waiting_count() const {
  return std::count_if(slots_.begin(), slots_.end(), [](const Slot& slot) { return slot.waiting; });
}

std::vector<Placement> Queue::changes() const {
  std::vector<Placement> changed;
  std::int64_t position = 0;
  std::int64_t waiting = 0;
  for (const auto& slot : slots_) {
    const Placement now{slot.stored.task, ++position, slot.waiting ? ++waiting : 0};
    if (now != slot.stored) changed.push_back(now);
  }
  return changed;
}

}  // namespace control_room
