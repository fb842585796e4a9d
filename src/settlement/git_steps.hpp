// What can be said or done about a task's Git work, whatever kind it is.
#pragma once

#include "control_room/workspace/job.hpp"

namespace control_room {

// Finishes or undoes the step that a crash interrupted.
void recover_step(Job& job);

// As "landing T0003".
std::string activity_of(const Task& task);

}  // namespace control_room
