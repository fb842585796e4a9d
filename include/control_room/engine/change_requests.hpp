// What the user has asked a task to change. Each text stays open, and in
// the task's context, until the next review.
#pragma once

#include "control_room/engine/project.hpp"

namespace control_room::engine {

// Call these two inside the transaction that applies the event.
void add_change_request(Project& project, TaskId task, const std::string& text);
void close_change_requests(Project& project, TaskId task);

// Oldest first.
std::vector<std::string> load_change_requests(Project& project, TaskId task);
std::vector<std::string> load_open_change_requests(Project& project, TaskId task);

// Whether the brief that the task waits for is there to carry such a request.
bool has_change_to_deliver(Project& project, const Task& task);

}  // namespace control_room::engine
