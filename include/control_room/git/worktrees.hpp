#pragma once

#include "control_room/git/repository.hpp"

namespace control_room::git {

// Makes `folder` a worktree on `branch`, even if the primary checkout is still on it. Called again after a
// crash, it finishes the job, overwriting tracked files if their first checkout never ended.
Checkout add_worktree(Repository& repository, const fs::path& folder, const Branch& branch);

// As `git worktree add` does, so that a sparse checkout's worktrees are sparse too.
void inherit_settings(Repository& repository, const Checkout& worktree);

// Deletes the folder with everything in it, and the repository's record of it. The folder vanishes in one
// rename, so a crash never leaves what looks like a worktree with files deleted.
void remove_worktree(Repository& repository, const fs::path& folder);

// Links `folder` and the repository to each other again, after a move or
// the loss of either link. No working file changes.
void repair_worktree(Repository& repository, const fs::path& folder, const Branch& branch);

}  // namespace control_room::git
