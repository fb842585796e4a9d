// Whether a task's workspace is fit to use.
#pragma once

#include <string>
#include <vector>

#include "control_room/workspace/snapshot.hpp"

namespace control_room {

std::optional<git::Checkout> find_workspace(Project& project, const Task& task);
Error no_workspace(const Task& task);

// Refuses a worktree that is missing, or whose .git file no longer leads to this repository.
git::Checkout require_workspace(Project& project, const Task& task);
// Also refuses an operation in progress, and any branch but the task's own or the base.
git::Checkout require_steady_workspace(Project& project, const Task& task);

// The commit from which the task's own change is measured. The recorded one holds even if the base has
// since dropped it, so that dropped commits stay dropped; the user's own merge or rebase moves it.
ObjectId find_fork_point(Project& project, git::Repository& repository, TaskId task, const ObjectId& recorded,
                         const ObjectId& head, const ObjectId& base_tip);

// The paths of `changes` that the card puts in `scope`, leaving aside our own init edits.
std::vector<std::string> list_in_scope(const Card& card, Scope scope, const WorkspaceRecord& record,
                                       const std::vector<git::Change>& changes);

// The conflict that a user means by `named`.
std::optional<std::string> find_conflict(const WorkspaceRecord& record, const std::string& named);

// The paths whose conflict, written by our own sync, nobody has settled.
std::vector<std::string> list_open_conflicts(git::Repository& repository, const git::Checkout& checkout,
                                             const WorkspaceRecord& record, const ObjectId& tree);
// Refuses unmerged paths and open conflicts.
Refusal refuse_conflicts(git::Repository& repository, const git::Checkout& checkout,
                         const WorkspaceRecord& record, const Snapshot& snapshot);

}  // namespace control_room
