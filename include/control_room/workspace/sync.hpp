// Bringing a workspace onto the latest base, with the task's change uncommitted on top.
#pragma once

#include "control_room/git/merge.hpp"
#include "control_room/workspace/job.hpp"

namespace control_room {

// The Git work for `sync` and for `resume` after a conflict; and for `resolve`.
void sync(Job& job);
void resolve(Job& job);
void recover_sync(Job& job, const Syncing& step);

// What the index should hold for an uncommitted change from `base` to `merged`. Edits show in the files.
// Anything else is staged, or an ignore rule or a setting could hide it from the next scan.
ObjectId without_plain_edits(git::Repository& repository, const ObjectId& base, const ObjectId& merged);
void note_conflicts(Job& job, const git::Merge& merged, WorkspaceRecord& after);

}  // namespace control_room
