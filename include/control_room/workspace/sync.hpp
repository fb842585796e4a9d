// Bringing a workspace onto the latest base and what the task stands on, with the task's change uncommitted
// on top.
#pragma once

#include "control_room/git/merge.hpp"
#include "control_room/records/revision_record.hpp"
#include "control_room/workspace/job.hpp"

namespace control_room {

// The Git work for `sync` and for `resume` after a conflict; and for `resolve`.
void sync(Job& job);
void resolve(Job& job);
// For an undone task that still has its worktree: puts it on `revision`'s parent, with that change and any
// later edits on top.
void sync_with_revision(Job& job, const Revision& revision);

void recover_sync(Job& job, const Syncing& step);

// What the index should hold for an uncommitted change from `base` to `merged`. Edits show in the files.
// Anything else is staged, or an ignore rule or a setting could hide it from the next scan.
ObjectId without_plain_edits(git::Repository& repository, const ObjectId& base, const ObjectId& merged);
void note_conflicts(Job& job, const git::Merge& merged, WorkspaceRecord& after);

}  // namespace control_room
