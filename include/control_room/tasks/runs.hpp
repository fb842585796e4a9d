// For the runner: which tasks an agent could work on, and the few writes that only a runner makes.
#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

inline constexpr std::int64_t most_jobs = 32;

// The running tasks that an agent could go on with, in queue order.
std::vector<Task> list_begun_agent_tasks(Project& project);

// The first queued agent task past `queue_position` whose dependencies are done.
std::optional<Task> find_next_agent_task(Project& project, std::int64_t queue_position);

// The queued agent tasks that wait only for tasks among `presented`, in queue order.
std::vector<Task> list_startable_ahead(Project& project, const std::set<TaskId>& presented);

// Asks the next settlement for a queued task's worktree, if the task is still free to start.
// With `ahead`, it may start on top of dependencies that are in review.
void request_worktree(Project& project, TaskId task, bool ahead);
void bind_agent_thread(Project& project, TaskId task, const std::string& thread);

}  // namespace control_room
