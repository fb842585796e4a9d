#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

// How many of a project's tasks are in each state.
struct StateCounts {
  std::map<TaskState, std::int64_t> by_state;
};

StateCounts count_states(Project& project);

}  // namespace control_room
