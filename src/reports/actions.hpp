// What can be done with a task. It is worked out here, and front ends offer these commands and no others.
#pragma once

#include "control_room/reports/task_view.hpp"

namespace control_room {

// Those that its state allows, without any that its `waits` or the project's settings rule out.
std::vector<std::string_view> list_actions(Project& project, const TaskView& task);

}  // namespace control_room
