#include "watch.hpp"

#include "control_room/engine/outbox.hpp"
#include "control_room/engine/runs.hpp"

namespace control_room::runner {

bool is_for_agent(const Task& task) { return task.state == TaskState::Running && !task.agent.empty(); }

Watch::Watch(engine::Project& project, TaskId task, sys::RollingLog& log, std::chrono::seconds limit)
    : project_(project), task_(task), log_(log), deadline_(Clock::now() + limit) {}

bool Watch::may_go_on() {
  if (const auto version = project_.store().version(); std::exchange(version_, version) != version)
    is_wanted_ = is_for_agent(project_.store().require_task(task_));
  return is_wanted_ && !is_out_of_time();
}

void Watch::bind(const std::string& thread) { engine::bind_agent_thread(project_, task_, thread); }

void Watch::ask(const engine::PermissionRequest& request) {
  asked_ = Clock::now();
  log("Waiting for permission: request " + engine::ask_permission(project_, task_, request).id + "\n");
  engine::dispatch_what_is_due(project_);
}

std::optional<bool> Watch::decision() {
  const auto request = engine::find_permission_request(project_, task_);
  if (!request || (!request->allowed && request->expires <= sys::now())) return false;
  // A user who replies to the task instead has not allowed it.
  return request->allowed || project_.store().require_task(task_).awaiting_user ? request->allowed : false;
}

void Watch::close_request() {
  if (!asked_) return;
  deadline_ += Clock::now() - *std::exchange(asked_, std::nullopt);
  log(engine::close_permission_request(project_, task_) ? "Allowed.\n" : "Not allowed.\n");
  engine::dispatch_what_is_due(project_);
}

}  // namespace control_room::runner
