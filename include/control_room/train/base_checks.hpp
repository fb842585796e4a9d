// When the base fails the checks by itself, every task does. One agent gets a turn at that, and the rest are
// spared.
#pragma once

#include "control_room/project/progress.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

bool is_base_known_to_fail(Project& project);

// Runs the checks on the base, unless they have passed there. `task` lends its name to the logs.
bool check_base_fails(Project& project, TaskId task, const Progress& progress);

}  // namespace control_room
