// The environment by which the programs that we start are known, if they call us back.
#pragma once

#include "control_room/project/project.hpp"
#include "control_room/sys/process.hpp"

namespace control_room {

// For checks, set-up, the notify command and agents, none of which may approve.
inline constexpr const char* project_variable = "CONTROL_ROOM_PROJECT_ROOT";
inline constexpr const char* task_variable = "CONTROL_ROOM_TASK";
// In place of a task. An independent reviewer gets nothing from us, as it must not see the worker's notes.
inline constexpr const char* reviewer_task = "reviewer";
// For the commands that the board and the bot run, for a user who is elsewhere.
inline constexpr const char* channel_variable = "CONTROL_ROOM_CHANNEL";

// For a program of the user's, or an agent that works on `task`.
sys::Environment environment_for(const Project& project, const std::string& task = "");
// One of our own commands, with its options, to run in this project as nobody in particular.
sys::Command own_command(const Location& location, std::vector<std::string> words);

}  // namespace control_room
