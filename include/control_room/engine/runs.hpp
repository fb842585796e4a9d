// What the engine offers to whoever runs agents: logs, what is due, and
// the few writes that only a runner makes.
#pragma once

#include "control_room/engine/project.hpp"

namespace control_room::engine {

inline constexpr std::int64_t most_jobs = 32;

fs::path agent_log_file(const Project& project, TaskId task);
fs::path check_log_file(const Project& project, TaskId task, const std::string& check);

// The tasks that an agent could work on now, at most `count`: those that have begun, then the queue's.
std::vector<TaskId> list_runnable(Project& project, std::size_t count,
                                  const std::function<bool(TaskId)>& is_taken);

// Asks the next settlement for a queued task's worktree, if the task is still free to start.
void request_worktree(Project& project, TaskId task);
void bind_agent_thread(Project& project, TaskId task, const std::string& thread);

}  // namespace control_room::engine
