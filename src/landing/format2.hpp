// Carrying on an approval that was half done when the state was converted from format 2. It had a snapshot in
// place of a revision, and made its commit on the worker branch.
#pragma once

#include "control_room/records/approval_record.hpp"
#include "control_room/workspace/job.hpp"

namespace control_room {

// The commit that such an approval, or the Node program, had put on the base without saying so. Empty if
// none.
ObjectId find_landed_earlier(Project& project, git::Repository& repository, const Task& task,
                             const WorkspaceRecord& record);

// The temporary worktree that its checks may have been running in.
void remove_format2_checkout(Job& job);

// Takes back the commit that it had made on the worker branch, and makes its snapshot the revision of
// `approval`, unless that is another approval.
void convert_format2_approval(Job& job, Approval& approval);

}  // namespace control_room
