// What a worktree holds that no commit does. Before the worktree is removed, all of it but known caches moves
// to a folder under .git/control-room/leftovers.
#pragma once

#include "control_room/git/scan.hpp"
#include "control_room/workspace/job.hpp"

namespace control_room {

void set_aside_leftovers(Job& job, const git::Checkout& worktree, const git::Status& with_ignored);
// A worktree's submodules keep their commits in the repository's record
// of it, which outlives a deleted folder.
void set_aside_submodule_history(Job& job);
// The same for every attempt at one release, so that a recovery reports what the first attempt moved.
fs::path leftovers_folder(const Job& job);

}  // namespace control_room
