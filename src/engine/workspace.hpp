// Whether a task's workspace is fit to use.
#pragma once

#include <string>
#include <vector>

#include "control_room/domain/card.hpp"
#include "control_room/git/scan.hpp"
#include "control_room/sys/error.hpp"
#include "snapshot.hpp"
#include "workspace_record.hpp"

namespace control_room::engine {

std::optional<git::Checkout> find_workspace(Project& project, const Task& task);
// Refuses a worktree that is missing, or whose .git file no longer leads to this repository.
git::Checkout require_workspace(Project& project, const Task& task);
// Also refuses an operation in progress, and any branch but the task's own or the base.
git::Checkout require_steady_workspace(Project& project, const Task& task);

// Empty only while the base branch is unborn, which `expected_commit` says whether it may be.
ObjectId require_base_tip(Project& project, git::Repository& repository, const ObjectId& expected_commit);
// The same, judging for itself whether the base is unborn or gone.
ObjectId require_base_exists(Project& project, git::Repository& repository);
Error missing_base(const Branch& base);
bool is_on_base(Project& project, git::Repository& repository, const ObjectId& commit);

// The commit from which the task's own change is measured. The recorded one holds even if the base has
// since dropped it, so that dropped commits stay dropped; the user's own merge or rebase moves it.
ObjectId find_fork_point(Project& project, git::Repository& repository, TaskId task, const ObjectId& recorded,
                         const ObjectId& head, const ObjectId& base_tip);

// The paths of `changes` that the card puts in `scope`, leaving aside our own init edits.
std::vector<std::string> list_in_scope(const Fields& card, Scope scope, const WorkspaceRecord& record,
                                       const std::vector<git::Change>& changes);

// The conflict that a user means by `named`.
std::optional<std::string> find_conflict(const WorkspaceRecord& record, const std::string& named);

// The paths whose conflict, written by our own sync, nobody has settled.
std::vector<std::string> list_open_conflicts(git::Repository& repository, const git::Checkout& checkout,
                                             const WorkspaceRecord& record, const ObjectId& tree);
// Refuses unmerged paths and open conflicts.
void require_no_conflicts(git::Repository& repository, const git::Checkout& checkout,
                          const WorkspaceRecord& record, const Snapshot& snapshot);

}  // namespace control_room::engine
