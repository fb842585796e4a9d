// What needs the user now.
#pragma once

#include "control_room/engine/project.hpp"

namespace control_room::engine {

// {need, task, text, commitMessage, problem, request}; null if the task needs nothing.
Json describe_need(Project& project, const Task& task);
Json describe_inbox(Project& project);

std::string load_review_summary(Project& project, TaskId task);
// For a task that is waiting for an answer, and did not say to what.
void note_question(Project& project, TaskId task, const std::string& text);

}  // namespace control_room::engine
