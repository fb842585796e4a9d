// Running the user's commit hooks on an approved revision.
//
// They run on the revision's own parent, and the commit is then carried to the base, as a rebase would carry
// it.
//
// A hook can commit, rewrite or revert whatever is on disk, so a check checkout is the safe place for it. But
// only a project's `setup` puts the hooks' tools there. Without one they run in the workspace, as `git
// commit` would; and if they change the commit, they run in a check checkout as well, to tell their work from
// a later edit.
#pragma once

#include "control_room/git/commits.hpp"
#include "control_room/records/approval_record.hpp"
#include "control_room/workspace/job.hpp"

namespace control_room {

struct HookPlan {
  ObjectId parent;  // the revision's own parent, or its head
  std::string subject;
  git::Signing signing = git::Signing::AsConfigured;
};

std::vector<git::Change> list_made_by_hooks(git::Repository& repository, const Revision& revision,
                                            const ObjectId& commit);
git::CommitLimits limits_for(Project& project, TaskId task, std::int64_t approval);

// Nothing if they should run in a check checkout, or the workspace no longer holds the approved files.
// Only the hooks change anything there.
std::optional<HookedCommit> commit_in_workspace(Job& job, const Approval& approval, git::Committer& committer,
                                                const HookPlan& plan);
// Restores the worker branch and HEAD after `commit_in_workspace`, or after a crash in it.
void end_committing(Job& job, const Committing& step);

// Runs outside the Git lock. Nothing if they should run in the workspace after all.
std::optional<HookedCommit> commit_in_check_checkout(Project& project, TaskId task, const Approval& approval,
                                                     const HookPlan& plan, const Progress& progress);

}  // namespace control_room
