// Why a task cannot start, in words for the user. These only look.
#pragma once

#include "control_room/engine/project.hpp"
#include "control_room/git/repository.hpp"

namespace control_room::engine {

// Why no task can have the shared checkout, leaving aside a task that is at work there. Empty if one can.
std::string find_checkout_obstacle(Project& project, git::Repository& repository);
// Why this task in particular cannot be given a workspace. Empty if it can.
std::string find_task_obstacle(Project& project, git::Repository& repository, const Task& task,
                               WorkspaceMode mode);

}  // namespace control_room::engine
