// Which tasks the runner gives to their agents next.
#pragma once

#include "control_room/project/project.hpp"

namespace control_room::runner {

struct Openings {
  std::size_t count = 0;
  std::vector<TaskId> running;           // in this runner
  std::function<bool(TaskId)> is_taken;  // it is running, or is being left alone
  std::vector<Task> ahead;               // queued tasks that may start on top of others, in queue order
};

// Those that have begun, and then the queue's.
std::vector<TaskId> choose_tasks(Project& project, const Openings& openings);

}  // namespace control_room::runner
