// An agent's request to go outside its sandbox. A task has at most one, and waits for the user meanwhile.
#pragma once

#include "control_room/engine/project.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room::engine {

struct PermissionRequest {
  std::string kind;  // "command" or "files"
  std::string text;  // the command, or the patch
  std::string folder;
  std::string reason;
  std::string id;
  sys::Time expires;
  std::optional<bool> allowed;
};

// Gives it its ID and its time to expire.
PermissionRequest ask_permission(Project& project, TaskId task, PermissionRequest request);
std::optional<PermissionRequest> find_permission_request(Project& project, TaskId task);
// Refuses unless that very request is still open. An empty `channel` is a terminal.
void answer_permission(Project& project, TaskId task, const std::string& id, bool allowed,
                       const std::string& channel);
// Removes it, and says whether it had been allowed.
bool close_permission_request(Project& project, TaskId task);

}  // namespace control_room::engine
