// Giving a task its worker branch and its workspace.
#pragma once

#include "control_room/workspace/job.hpp"

namespace control_room {

// Starts the task, or leaves it queued with the reason.
void start(Job& job);
void recover_start(Job& job, const Starting& step);
// Makes a new worktree for a task whose own was deleted, and gives it the latest revision.
void replace_lost_worktree(Job& job);

// The same for an undone task. False if its set-up has to run first; see `prepare_worktree`.
[[nodiscard]] bool restore_worktree(Job& job);

git::Checkout create_worktree(Job& job);

}  // namespace control_room
