// What the user and a task have said to each other. A request for changes stays open, and in the task's
// context, until the next review.
#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

// Call these two inside the transaction that applies the event.
void add_change_request(Project& project, TaskId task, const std::string& text);
void close_change_requests(Project& project, TaskId task);

// Oldest first.
std::vector<std::string> load_change_requests(Project& project, TaskId task);
std::vector<std::string> load_open_change_requests(Project& project, TaskId task);

// What the task has asked the user. Nothing if it has not asked; empty if it did not say what.
std::optional<std::string> find_question(Project& project, TaskId task);
void save_question(Project& project, TaskId task, const std::string& text);
void forget_question(Project& project, TaskId task);

}  // namespace control_room
