// Where the output of agents and checks is kept.
#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

fs::path agent_log_file(const Project& project, TaskId task);
fs::path check_log_file(const Project& project, TaskId task, const std::string& check);

}  // namespace control_room
