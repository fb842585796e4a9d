// Running the user's commit hooks on an approved revision.
//
// They run in the workspace, where their tools are installed, on the revision's own parent. The commit is
// then carried to the base, as a rebase would carry it. If the workspace has changed since the approval, a
// hook could add those edits to the commit, so the hooks run in a check checkout instead.
#pragma once

#include "approval.hpp"
#include "control_room/git/commits.hpp"
#include "job.hpp"

namespace control_room::engine {

struct HookOrder {
  ObjectId parent;  // the revision's own parent, or its head
  std::string subject;
  git::Signing signing = git::Signing::AsConfigured;
};

git::CommitLimits limits_for(Project& project, TaskId task, std::int64_t approval);

// Nothing if the workspace no longer holds the approved files. Only the hooks change anything there.
std::optional<HookedCommit> commit_in_workspace(Job& job, const Approval& approval, git::Committer& committer,
                                                const HookOrder& order);
// Gives the worker branch back, after that or after a crash.
void end_committing(Job& job, const Committing& step);

// Runs outside the Git lock.
HookedCommit commit_in_check_checkout(Project& project, TaskId task, const Approval& approval,
                                      const HookOrder& order, const Progress& progress);

}  // namespace control_room::engine
