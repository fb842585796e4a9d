// Taking a landing back with a new commit, and returning the task to review with its work.
//
// The task stays DONE until the base has that commit. As with `git revert`, no commit hook runs.
#pragma once

#include "control_room/landing/landing.hpp"

namespace control_room {

// One pass of an undo, as `land` is of an approval.
std::optional<Pause> take_back(Job& job, Approval& approval, bool is_next);

// The Git work that follows: it gives the task a worktree with its work.
void restore(Job& job);

}  // namespace control_room
