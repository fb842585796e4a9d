// What the model is told in place of a status call.
#pragma once

#include <string>

#include "control_room/tasks/registry.hpp"

namespace control_room::codex {

inline constexpr const char* side_chat_notice =
    "ControlRoom: this is a side chat. It has no task, and can neither edit the project nor change the "
    "queue. Ask in the task's own thread.";

// A few lines, for every turn: role, task, state, workspace and what is allowed now.
std::string describe_role(Project& project, const Membership& membership);
// What a worker must not forget when its history is compacted: its context.
std::string describe_memory(Project& project, const Task& task);

}  // namespace control_room::codex
