#include "agenda.hpp"

#include <algorithm>

#include "control_room/domain/landing_order.hpp"
#include "control_room/workspace/start_obstacles.hpp"

namespace control_room {

Attempt attempt_of(const Task& task) {
  return {task.id, task.git_work, task.git_work_event, task.interrupted};
}

bool Agenda::covers(const Task& task) const {
  if (task.git_work == GitWork::None && !task.interrupted) return false;
  if (task.id == first_) return true;
  if (task.git_work == GitWork::Land && !task.interrupted && !task.stands_on.empty() &&
      !landing_order_.contains(task.id))
    return false;
  if (task.git_work == GitWork::Land && scope_ != SettleScope::All && scope_ != SettleScope::Land)
    return false;
  if (only_) return task.id == only_;
  // A runner starts its own task, so that several are set up at once and each log gets its own output.
  return task.git_work != GitWork::Start || task.git_work_event != 0 || task.agent.empty() ||
         !is_leased(project_, task.id);
}

bool Agenda::is_leased_by_another(TaskId task, Lease lease) const {
  return !leases_.contains({task, lease}) && is_leased(project_, task, lease);
}

std::optional<Lease> Agenda::find_foreign_lease(const Task& task) const {
  if (task.git_work == GitWork::Land && is_leased_by_another(task.id, Lease::Landing)) return Lease::Landing;
  return is_leased_by_another(task.id, Lease::Setup) ? std::optional(Lease::Setup) : std::nullopt;
}

void Agenda::note_landing_order(const std::vector<Task>& engaged) {
  std::map<TaskId, std::int64_t> approvals;
  for (const auto& task : engaged) approvals[task.id] = task.approval_event();
  landing_order_.clear();
  std::int64_t latest = 0;
  for (const auto id : list_free_to_land(engaged)) {
    latest = std::max(latest, approvals.at(id));
    landing_order_.emplace(id, std::pair(latest, landing_order_.size()));
  }
}

std::optional<Task> Agenda::find_approval_ahead(const std::vector<Task>& engaged) const {
  std::optional<Task> first;
  for (const auto& task : engaged) {
    const auto event = task.approval_event();
    if (event == 0 || !landing_order_.contains(task.id) ||
        (first && landing_order_.at(first->id) < landing_order_.at(task.id)))
      continue;
    if (handed_on_.contains(event) || is_leased_by_another(task.id, Lease::Landing)) first = task;
  }
  return first;
}

std::optional<Due> Agenda::find_due() {
  const auto moment = project_.begin_reading();
  auto engaged = project_.load_engaged_tasks();
  const bool is_checkout_taken =
      std::any_of(engaged.begin(), engaged.end(), std::mem_fn(&Task::occupies_checkout));
  note_landing_order(engaged);
  const auto ahead = find_approval_ahead(engaged);
  const auto place_of = [&](const Task& task) {
    const auto place = task.git_work == GitWork::Land ? landing_order_.find(task.id) : landing_order_.end();
    return place == landing_order_.end() ? std::pair(task.git_work_event, std::size_t{0}) : place->second;
  };
  const auto is_next = [&](const Task& task) {
    return task.git_work != GitWork::Land ||
           (task.stands_on.empty() && (!ahead || place_of(task) < landing_order_.at(ahead->id)));
  };
  std::erase_if(engaged, [&](const Task& task) {
    return !covers(task) || has_tried(task) || find_foreign_lease(task) ||
           (!is_next(task) && held_back_.contains(task.git_work_event));
  });

  // Interrupted steps go first, and releases before starts. Landings go in landing order.
  const auto urgency = [&](const Task& task) {
    return std::tuple(task.id != first_, !task.interrupted, task.git_work != GitWork::Release,
                      task.git_work == GitWork::Start, place_of(task));
  };
  const auto first =
      std::min_element(engaged.begin(), engaged.end(),
                       [&](const Task& left, const Task& right) { return urgency(left) < urgency(right); });
  if (first != engaged.end()) return Due{*first, is_next(*first)};
  const auto next = only_ || is_checkout_taken || is_checkout_closed_
                        ? std::nullopt
                        : find_next_for_checkout(project_, passed_over_);
  return next ? std::optional(Due{*next}) : std::nullopt;
}

std::string Agenda::find_holder(const Task& task) {
  if (const auto lease = find_foreign_lease(task)) return lease_holder(project_, task.id, *lease);
  if (task.git_work != GitWork::Land || !held_back_.contains(task.git_work_event)) return "";
  const auto ahead = find_approval_ahead(project_.load_engaged_tasks());
  return ahead ? lease_holder(project_, ahead->id, Lease::Landing) : "";
}

void Agenda::come_back_to(const Task& task) {
  tried_.erase(attempt_of(task));
  first_ = task.interrupted ? std::optional(task.id) : std::nullopt;
}

void Agenda::hold_back(const Task& task) {
  tried_.erase(attempt_of(task));
  held_back_.insert(task.git_work_event);
}

void Agenda::hand_on(const Task& task) {
  note_tried(task);
  handed_on_.insert(task.git_work_event);
}

bool Agenda::take_lease(TaskId task, Lease lease) {
  if (leases_.contains({task, lease})) return true;
  auto lock = is_leased(project_, task, lease) ? std::nullopt : try_lease(project_, task, lease);
  if (lock) add_lease(task, lease, std::move(*lock));
  return lock.has_value();
}

}  // namespace control_room
