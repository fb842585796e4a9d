#include "control_room/tasks/permissions.hpp"

#include "control_room/project/leases.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/records/outcomes.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

void mark_waiting(Project& project, TaskId id, bool waiting) {
  auto task = project.require_task(id);
  task.awaiting_user = waiting && task.state == TaskState::Running;
  project.store().save(task);
}

void log_permission(Project& project, TaskId task, const char* kind, Fields payload) {
  log_occurrence(project, {.task = task, .kind = kind, .payload = std::move(payload)});
}

}  // namespace

PermissionRequest ask_permission(Project& project, TaskId task, PermissionRequest request) {
  constexpr std::size_t logged_bytes = 500;  // of its first line, so never a part of a patch
  request.id = sys::random_hex(4);
  request.expires = sys::now() + time_setting(project.load_settings(), "work.permission-timeout");
  auto transaction = project.store().begin(Access::Write);
  save_permission_request(project, task, request);
  mark_waiting(project, task, false);  // so that the user is notified, even if it was waiting already
  mark_waiting(project, task, true);
  log_permission(project, task, "PERMISSION_REQUESTED",
                 {{std::string(name_of(request.kind)),
                   sys::shorten(request.text.substr(0, request.text.find('\n')), logged_bytes)}});
  transaction.commit();
  return request;
}

void answer_permission(Project& project, TaskId task, const std::string& id, bool allowed,
                       const std::string& channel) {
  auto transaction = project.store().begin(Access::Write);
  auto request = find_permission_request(project, task);
  if (request && !is_leased(project, task)) {
    throw Error(ErrorCode::StaleRequest, "The run that made that request has ended.",
                "`control-room work` starts the agent again, and it can ask afresh.");
  }
  if (!request || request->id != id || request->allowed || request->expires <= sys::now()) {
    throw Error(ErrorCode::StaleRequest, task.text() + " has no open request " + sys::echo(id) + ".",
                "It was answered, or has expired. `control-room inbox` lists what is open.");
  }
  request->allowed = allowed;
  save_permission_request(project, task, *request);
  log_permission(project, task, allowed ? "PERMISSION_GIVEN" : "PERMISSION_DECLINED",
                 {{"channel", channel.empty() ? "terminal" : channel}});
  transaction.commit();
}

bool close_permission_request(Project& project, TaskId task) {
  auto transaction = project.store().begin(Access::Write);
  const auto request = find_permission_request(project, task);
  if (!request) return false;
  save_permission_request(project, task, std::nullopt);
  mark_waiting(project, task, find_question(project, task).has_value());
  if (!request->allowed) log_permission(project, task, "PERMISSION_LAPSED", {});
  transaction.commit();
  return request->allowed.value_or(false);
}

}  // namespace control_room
