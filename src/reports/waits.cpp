#include "control_room/reports/waits.hpp"

#include <algorithm>

#include "control_room/project/git_lock.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/tasks/outages.hpp"

namespace control_room {
namespace {

std::optional<Wait> obstacle_wait(const std::string& obstacle) {
  return obstacle.empty() ? std::nullopt : std::optional(Wait{WaitReason::Obstacle, obstacle});
}

}  // namespace

WaitFinder::WaitFinder(Project& project, const std::vector<Task>& loaded) : project_(project) {
  for (const auto& task : loaded) states_.emplace_hint(states_.end(), task.id, task.state);
}

std::vector<Wait> WaitFinder::find_waits(const Task& task) {
  std::vector<Wait> waits;
  if (project_.has_lost_worktree(task)) waits.push_back({WaitReason::Worktree, "its worktree is missing"});
  if (task.awaiting_user) waits.push_back({WaitReason::Answer, "your answer"});
  if (task.pending_brief != 0) waits.push_back({WaitReason::Brief, "its brief, which is not delivered yet"});
  const auto is_canceled = [&](TaskId id) { return state_of(id) == TaskState::Canceled; };
  const bool is_stranded = task.state == TaskState::Review &&
                           std::any_of(task.stands_on.begin(), task.stands_on.end(), is_canceled);
  if (task.state == TaskState::Review && !is_stranded)
    waits.push_back({WaitReason::Approval, "your approval"});
  if (task.approval_event() != 0 && task.stands_on.empty() && !is_leased(project_, task.id, Lease::Landing) &&
      !GitLock::has_living_holder(project_))
    waits.push_back({WaitReason::Landing, "`control-room settle`, which finishes its landing"});
  if (task.state == TaskState::Blocked) waits.push_back({WaitReason::Blocked, task.blocked_reason});
  if (task.state == TaskState::Running && !task.agent.empty() && !task.awaiting_user &&
      !is_leased(project_, task.id))
    waits.push_back(wait_for_runner(task));
  if (task.state == TaskState::Approved || is_stranded) {
    if (auto below = find_wait_for(task.stands_on, "lands after ")) waits.push_back(std::move(*below));
  }
  if (task.state != TaskState::Queued && task.state != TaskState::Planning) return waits;

  auto wait = find_wait_for(task.dependencies, "depends on ");
  if (!wait && task.state == TaskState::Queued) wait = find_start_wait(task);
  if (wait) waits.push_back(std::move(*wait));
  return waits;
}

TaskState WaitFinder::state_of(TaskId id) {
  const auto known = states_.find(id);
  return known != states_.end() ? known->second : states_[id] = project_.tasks().require_task(id).state;
}

std::optional<Wait> WaitFinder::find_wait_for(const std::vector<TaskId>& tasks, const char* opening) {
  Wait wait{WaitReason::Dependencies};
  for (const auto id : tasks) {
    const auto state = state_of(id);
    if (meets_dependency(state)) continue;
    wait.text +=
        (wait.tasks.empty() ? opening : ", ") + id.text() + " (" + sys::ascii_lower(name_of(state)) + ")";
    wait.tasks.push_back(id);
  }
  return wait.tasks.empty() ? std::nullopt : std::optional(std::move(wait));
}

std::optional<Wait> WaitFinder::find_start_wait(const Task& task) {
  if (task.interrupted && task.obstacle.empty()) {
    if (is_leased(project_, task.id, Lease::Setup)) return Wait{WaitReason::Setup, "its worktree's set-up"};
    return Wait{WaitReason::Start, "its start; if that was interrupted, `control-room settle` finishes it"};
  }
  if (task.git_work == GitWork::Start) return obstacle_wait(task.obstacle);
  if (!task.agent.empty()) return wait_for_runner(task);

  if (!occupants_) {
    const auto occupant = project_.tasks().find_checkout_occupant();
    occupants_ = occupant ? std::vector{occupant->id} : std::vector<TaskId>();
  }
  if (!occupants_->empty())
    return Wait{WaitReason::Checkout, occupants_->front().text() + " is using the shared checkout",
                *occupants_};
  return obstacle_wait(task.obstacle.empty() ? project_.record().checkout_obstacle : task.obstacle);
}

Wait WaitFinder::wait_for_runner(const Task& task) {
  if (!has_runner_) has_runner_ = has_runner(project_);
  if (!availability_.contains(task.agent))
    availability_[task.agent] = load_availability(project_, task.agent);
  if (const auto& availability = availability_.at(task.agent); availability.is_out())
    return {WaitReason::Outage, describe_pause(task.agent, availability)};
  if (*has_runner_) return {WaitReason::Slot, "a free slot for its agent"};
  return {WaitReason::Runner, "`control-room work`, which is not running"};
}

}  // namespace control_room
