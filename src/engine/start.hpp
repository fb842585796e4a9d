// Giving a task its worker branch and its workspace.
#pragma once

#include <string>

#include "job.hpp"

namespace control_room::engine {

// Starts the task, or leaves it queued with the reason.
void start(Job& job);
void recover_start(Job& job, const Starting& step);
// Makes a new worktree for a task whose own was deleted, on its branch if that survives.
void replace_lost_worktree(Job& job);

git::Checkout create_worktree(Job& job);
// It ignores itself, whatever becomes of the line in .gitignore.
void make_worktrees_folder(Project& project);

}  // namespace control_room::engine
