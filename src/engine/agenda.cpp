#include "agenda.hpp"

#include <algorithm>

#include "control_room/engine/leases.hpp"

namespace control_room::engine {

Attempt attempt_of(const Task& task) { return {task.id, task.duty, task.duty_event, task.interrupted}; }

bool Agenda::covers(const Task& task) const {
  if (task.duty == Duty::Land && stage_ != Stage::All && stage_ != Stage::Land) return false;
  if (only_) return task.id == only_;
  // A runner starts its own task, so that several are set up at once and each log gets its own output.
  return task.duty != Duty::Start || task.duty_event != 0 || task.agent.empty() ||
         !is_leased(project_, task.id);
}

std::optional<Task> Agenda::find_due() {
  const auto moment = project_.store().begin(Access::Read);
  auto engaged = project_.store().load_engaged_tasks();
  const bool is_checkout_taken =
      std::any_of(engaged.begin(), engaged.end(), std::mem_fn(&Task::occupies_checkout));
  std::erase_if(engaged, [&](const Task& task) {
    return (task.duty == Duty::None && !task.interrupted) || tried_.contains(attempt_of(task)) ||
           (task.id != first_ && !covers(task));
  });
  // Interrupted steps go first, and releases before starts. Landings go in the order of their approvals.
  const auto urgency = [&](const Task& task) {
    return std::tuple(task.id != first_, !task.interrupted, task.duty != Duty::Release,
                      task.duty == Duty::Start, task.duty_event);
  };
  const auto first =
      std::min_element(engaged.begin(), engaged.end(),
                       [&](const Task& left, const Task& right) { return urgency(left) < urgency(right); });
  if (first != engaged.end()) return *first;
  return only_ || is_checkout_taken || is_checkout_closed_ ? std::nullopt
                                                           : find_next_for_checkout(project_, passed_over_);
}

void Agenda::come_back_to(const Task& task) {
  tried_.erase(attempt_of(task));
  first_ = task.interrupted ? std::optional(task.id) : std::nullopt;
}

std::optional<Task> find_next_for_checkout(Project& project, const std::set<TaskId>& passed_over) {
  auto next = project.store().find_next_ready(0);
  while (next && (next->duty != Duty::None || next->interrupted || passed_over.contains(next->id)))
    next = project.store().find_next_ready(next->queue_position);
  return next;
}

}  // namespace control_room::engine
