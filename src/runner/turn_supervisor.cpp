#include "turn_supervisor.hpp"

#include "control_room/notify/outbox.hpp"
#include "control_room/tasks/permissions.hpp"
#include "control_room/tasks/runs.hpp"

namespace control_room::runner {

bool is_for_agent(const Task& task) { return task.state == TaskState::Running && !task.agent.empty(); }

TurnSupervisor::TurnSupervisor(Project& project, TaskId task, sys::RollingLog& log,
                               std::chrono::seconds limit)
    : project_(project), task_(task), log_(log), deadline_(Clock::now() + limit) {}

bool TurnSupervisor::may_go_on() {
  if (const auto version = project_.version(); std::exchange(version_, version) != version)
    is_wanted_ = is_for_agent(project_.require_task(task_));
  return is_wanted_ && !is_out_of_time();
}

void TurnSupervisor::bind(const std::string& thread) { bind_agent_thread(project_, task_, thread); }

void TurnSupervisor::ask(const PermissionRequest& request) {
  asked_ = Clock::now();
  log("Waiting for permission: request " + ask_permission(project_, task_, request).id + "\n");
  send_what_is_due(project_);
}

std::optional<bool> TurnSupervisor::decision() {
  const auto request = find_permission_request(project_, task_);
  if (!request || (!request->allowed && request->expires <= sys::now())) return false;
  // A user who replies to the task instead has not allowed it.
  return request->allowed || project_.require_task(task_).awaiting_user ? request->allowed : false;
}

void TurnSupervisor::close_request() {
  if (!asked_) return;
  deadline_ += Clock::now() - *std::exchange(asked_, std::nullopt);
  log(close_permission_request(project_, task_) ? "Allowed.\n" : "Not allowed.\n");
  send_what_is_due(project_);
}

}  // namespace control_room::runner
