// Why a task cannot start, in words for the user. These only look.
#pragma once

#include "control_room/git/repository.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

// Why no task can have the shared checkout, leaving aside a task that is at work there. Empty if one can.
std::string find_checkout_obstacle(Project& project, git::Repository& repository);
// Why this task in particular cannot be given a workspace. Empty if it can.
std::string find_task_obstacle(Project& project, git::Repository& repository, const Task& task,
                               WorkspaceMode mode);

// The first queued task that could have the shared checkout, and is not being started already.
std::optional<Task> find_next_for_checkout(Project& project, const std::set<TaskId>& passed_over = {});

}  // namespace control_room
