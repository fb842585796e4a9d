// Taking a workspace back from a task that has landed, been canceled, or is blocked in another's way.
// Work that has not landed is never discarded: it ends up, uncommitted, in the task's own worktree.
#pragma once

#include "control_room/workspace/job.hpp"

namespace control_room {

void release(Job& job);
void finish_leaving(Job& job, const Leaving& step);

}  // namespace control_room
