// What the engine offers to whoever runs agents: leases, logs, and the few writes that only a runner makes.
#pragma once

#include "control_room/engine/project.hpp"
#include "control_room/sys/lock.hpp"
#include "control_room/sys/process.hpp"

namespace control_room::engine {

// Set for the checks, set-up and agents that we run, which is how we know not to take an approval from them.
inline constexpr const char* project_variable = "CONTROL_ROOM_PROJECT_ROOT";
inline constexpr const char* task_variable = "CONTROL_ROOM_TASK";

// In place of a task, for an independent reviewer. It gets nothing from us, since it must not see the
// worker's notes.
inline constexpr const char* reviewer_task = "reviewer";
// Set by the board and the bot for the commands that they run for a user who is elsewhere.
inline constexpr const char* channel_variable = "CONTROL_ROOM_CHANNEL";

inline constexpr std::int64_t most_jobs = 32;

// For a child that must not act as whoever started us.
sys::Environment without_caller();
// Runs one of our own commands, given with its options, in this project and as nobody in particular.
sys::Command own_command(const Site& site, std::vector<std::string> words);

// One process at a time attends a task. Taking the lease ends any agent that a killed holder left.
std::optional<sys::FileLock> try_lease(Project& project, TaskId task);
bool is_leased(Project& project, TaskId task);
bool is_agent_alive(Project& project, TaskId task);

// Some living `work` holds this, so that others can tell that there is one.
std::optional<sys::FileLock> try_runner_lock(Project& project);
bool has_runner(Project& project);

fs::path agent_log_file(const Project& project, TaskId task);
fs::path check_log_file(const Project& project, TaskId task, const std::string& check);

// The tasks that an agent could work on now, at most `count`: those that have begun, then the queue's.
std::vector<TaskId> list_runnable(Project& project, std::size_t count,
                                  const std::function<bool(TaskId)>& is_taken);

// Asks the next settlement for a queued task's worktree, if the task is still free to start.
void request_worktree(Project& project, TaskId task);
void bind_agent_thread(Project& project, TaskId task, const std::string& thread);

}  // namespace control_room::engine
