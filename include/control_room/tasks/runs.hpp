// For the runner: which tasks an agent could work on, and the few writes that only a runner makes.
#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

inline constexpr std::int64_t most_jobs = 32;

// The tasks that an agent could work on now, at most `count`: those that have begun, then the queue's.
std::vector<TaskId> list_runnable(Project& project, std::size_t count,
                                  const std::function<bool(TaskId)>& is_taken);

// Asks the next settlement for a queued task's worktree, if the task is still free to start.
void request_worktree(Project& project, TaskId task);
void bind_agent_thread(Project& project, TaskId task, const std::string& thread);

}  // namespace control_room
