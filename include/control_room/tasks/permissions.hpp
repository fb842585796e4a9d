// An agent's request to go outside its sandbox. A task has at most one, and waits for the user meanwhile.
#pragma once

#include "control_room/records/run_records.hpp"

namespace control_room {

// Gives it its ID and its time to expire.
PermissionRequest ask_permission(Project& project, TaskId task, PermissionRequest request);

// Refuses unless that very request is still open. An empty `channel` is a terminal.
void answer_permission(Project& project, TaskId task, const std::string& id, bool allowed,
                       const std::string& channel);
// Removes it, and says whether it had been allowed.
bool close_permission_request(Project& project, TaskId task);

}  // namespace control_room
