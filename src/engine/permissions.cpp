#include "control_room/engine/permissions.hpp"

#include "control_room/domain/settings.hpp"
#include "control_room/engine/leases.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::engine {
namespace {

constexpr const char* document = "permission";

void save(Project& project, TaskId task, const PermissionRequest& request) {
  project.store().save_document(task, document,
                                {{"kind", request.kind},
                                 {"text", request.text},
                                 {"folder", request.folder},
                                 {"reason", request.reason},
                                 {"id", request.id},
                                 {"expires", sys::to_stored(request.expires)},
                                 {"allowed", request.allowed ? Json(*request.allowed) : Json()}});
}

void mark_waiting(Project& project, TaskId id, bool waiting) {
  auto task = project.store().require_task(id);
  task.awaiting_user = waiting && task.state == TaskState::Running;
  project.store().save(task);
}

void log(Project& project, TaskId task, const char* kind, Fields payload) {
  project.store().events().append(
      {.task = task, .kind = kind, .payload = std::move(payload), .result = {{"action", kind}}});
}

}  // namespace

PermissionRequest ask_permission(Project& project, TaskId task, PermissionRequest request) {
  constexpr std::size_t logged_bytes = 500;  // of its first line, so never a part of a patch
  request.id = sys::random_hex(4);
  request.expires = sys::now() + time_setting(project.store().load_settings(), "work.permission-timeout");
  auto transaction = project.store().begin(Access::Write);
  save(project, task, request);
  mark_waiting(project, task, false);  // so that it is news even to a task that was waiting already
  mark_waiting(project, task, true);
  log(project, task, "PERMISSION_REQUESTED",
      {{request.kind, sys::shorten(request.text.substr(0, request.text.find('\n')), logged_bytes)}});
  transaction.commit();
  return request;
}

std::optional<PermissionRequest> find_permission_request(Project& project, TaskId task) {
  const auto stored = project.store().load_document(task, document);
  if (stored.is_null()) return std::nullopt;
  const auto& allowed = stored.at("allowed");
  return PermissionRequest{text_at(stored, "kind"),
                           text_at(stored, "text"),
                           text_at(stored, "folder"),
                           text_at(stored, "reason"),
                           text_at(stored, "id"),
                           sys::from_stored(stored.at("expires").get<std::int64_t>()),
                           allowed.is_null() ? std::nullopt : std::optional(allowed.get<bool>())};
}

void answer_permission(Project& project, TaskId task, const std::string& id, bool allowed,
                       const std::string& channel) {
  auto transaction = project.store().begin(Access::Write);
  auto request = find_permission_request(project, task);
  if (request && !is_leased(project, task)) {
    throw Error("STALE_REQUEST", "The run that made that request has ended.",
                "`control-room work` starts the agent again, and it can ask afresh.");
  }
  if (!request || request->id != id || request->allowed || request->expires <= sys::now()) {
    throw Error("STALE_REQUEST", task.text() + " has no open request " + sys::echo(id) + ".",
                "It was answered, or has expired. `control-room inbox` lists what is open.");
  }
  request->allowed = allowed;
  save(project, task, *request);
  log(project, task, allowed ? "PERMISSION_GIVEN" : "PERMISSION_DECLINED",
      {{"channel", channel.empty() ? "terminal" : channel}});
  transaction.commit();
}

bool close_permission_request(Project& project, TaskId task) {
  auto transaction = project.store().begin(Access::Write);
  const auto request = find_permission_request(project, task);
  if (!request) return false;
  project.store().save_document(task, document, {});
  mark_waiting(project, task, !project.store().load_document(task, "question").is_null());
  if (!request->allowed) log(project, task, "PERMISSION_LAPSED", {});
  transaction.commit();
  return request->allowed.value_or(false);
}

}  // namespace control_room::engine
