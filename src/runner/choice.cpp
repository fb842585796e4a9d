#include "choice.hpp"

#include <algorithm>

#include "control_room/project/leases.hpp"
#include "control_room/records/run_records.hpp"
#include "control_room/records/train_records.hpp"
#include "control_room/tasks/runs.hpp"

namespace control_room::runner {
namespace {

// After a pause, one task tries the agent alone for this long.
constexpr std::chrono::seconds trial_time{60};

class Chooser {
 public:
  Chooser(Project& project, const Openings& openings) : project_(project), openings_(openings) {
    for (const auto id : openings.running) note_running(project.require_task(id));
  }

  std::vector<TaskId> choose() && {
    for (const auto& task : list_begun_agent_tasks(project_)) consider(task);
    auto ahead = openings_.ahead.begin();
    for (auto ready = find_next_agent_task(project_, 0);
         has_room() && (ready || ahead != openings_.ahead.end());) {
      if (ahead != openings_.ahead.end() && (!ready || ahead->queue_position < ready->queue_position)) {
        consider(*ahead++);
      } else {
        consider(ready.value());
        ready = find_next_agent_task(project_, ready.value().queue_position);
      }
    }
    for (const auto& [order, task] : suspects_) take(task);
    return std::move(chosen_);
  }

 private:
  [[nodiscard]] bool has_room() const { return chosen_.size() < openings_.count; }

  const Availability& availability_of(const Task& task) {
    if (!availability_.contains(task.agent))
      availability_[task.agent] = load_availability(project_, task.agent);
    return availability_.at(task.agent);
  }

  // While an outage is only suspected, a task that has not failed yet is the better test of it.
  void consider(const Task& task) {
    const auto& availability = availability_of(task);
    const auto& failures = availability.empty_failures;
    const auto failure = std::find_if(failures.begin(), failures.end(),
                                      [&](const EmptyFailure& each) { return each.task == task.id; });
    if (availability.is_out() && failure != failures.end()) {
      suspects_.emplace(failure - failures.begin(), task);
    } else {
      take(task);
    }
  }

  void take(const Task& task) {
    if (!has_room() || is_paused(task) || openings_.is_taken(task.id) || is_leased(project_, task.id) ||
        waits_for_other_repair(task))
      return;
    chosen_.push_back(task.id);
    note_running(task);
  }

  bool is_paused(const Task& task) {
    const auto& availability = availability_of(task);
    return availability.is_out() &&
           sys::now() < availability.next_try +
                            (busy_agents_.contains(task.agent) ? trial_time : std::chrono::seconds(0));
  }

  // Two agents that settle conflicts in one file at once would only conflict with each other next.
  bool waits_for_other_repair(const Task& task) {
    const auto conflicts = list_conflicts(task);
    return std::any_of(conflicts.begin(), conflicts.end(),
                       [&](const std::string& path) { return files_in_repair_.contains(path); });
  }

  std::vector<std::string> list_conflicts(const Task& task) {
    return find_repair(project_, task.id).value_or(Repair{}).conflicts;
  }

  void note_running(const Task& task) {
    busy_agents_.insert(task.agent);
    for (auto& path : list_conflicts(task)) files_in_repair_.insert(std::move(path));
  }

  Project& project_;
  const Openings& openings_;
  std::map<std::string, Availability> availability_;
  std::set<std::string> busy_agents_;
  std::set<std::string> files_in_repair_;
  std::multimap<std::ptrdiff_t, Task> suspects_;
  std::vector<TaskId> chosen_;
};

}  // namespace

std::vector<TaskId> choose_tasks(Project& project, const Openings& openings) {
  if (openings.count == 0) return {};
  const auto moment = project.begin_reading();
  return Chooser(project, openings).choose();
}

}  // namespace control_room::runner
