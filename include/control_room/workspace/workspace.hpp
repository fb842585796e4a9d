// Whether a task's workspace is fit to use.
#pragma once

#include <string>
#include <vector>

#include "control_room/records/workspace_record.hpp"

namespace control_room {

std::optional<git::Checkout> find_workspace(Project& project, const Task& task);
Error no_workspace(const Task& task);

// Refuses a worktree that is missing, or whose .git file no longer leads to this repository.
git::Checkout require_workspace(Project& project, const Task& task);
// Also refuses an operation in progress, and any branch but the task's own or the base.
git::Checkout require_steady_workspace(Project& project, const Task& task);

// The paths of `changes` that the card puts in `scope`, leaving aside our own init edits.
std::vector<std::string> list_in_scope(const Card& card, Scope scope, const WorkspaceRecord& record,
                                       const std::vector<git::Change>& changes);

}  // namespace control_room
