// Moving a task's uncommitted work from the shared checkout to a worktree of its own.
//
// The files are copied byte for byte, since Git's filters need not give back what they were given. The
// checkout is cleared only after the copy has been recorded as the task's workspace.
#pragma once

#include <optional>

#include "control_room/workspace/job.hpp"
#include "control_room/workspace/snapshot.hpp"

namespace control_room {

bool has_work_to_move(const WorkspaceRecord& record, const Snapshot& snapshot);
// Of the user's untracked and ignored files, those whose edited version can go with the work.
std::vector<std::string> list_edited_user_files(Job& job, const Snapshot& snapshot);

// Returns the step that remains; nothing if the task went back to work meanwhile, and so stays.
std::optional<Leaving> copy_aside(Job& job, const Snapshot& snapshot,
                                  const std::vector<std::string>& user_files);
void discard_copy(Job& job);
// Takes the work out and puts the user's own versions back. A file edited since the copy is left alone.
void clear_checkout(Job& job, const Leaving& step);
// The user's files that the task committed by hand leave the checkout with its branch, and come back here.
void put_back_committed_user_files(Job& job);
// The same for untracked and ignored ones, and for those that were edited or deleted.
void put_back_user_files(Job& job);

}  // namespace control_room
