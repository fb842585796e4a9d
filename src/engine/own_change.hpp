// Reading a task's own change from its workspace, as a revision.
#pragma once

#include "control_room/git/commits.hpp"
#include "revisions.hpp"
#include "workspace.hpp"

namespace control_room::engine {

struct OwnChange {
  git::Checkout checkout;
  WorkspaceRecord record;
  Snapshot snapshot;
  Revision revision;                        // not yet held or stored
  std::vector<git::Change> changes;         // from its parent
  std::vector<git::CommitSummary> commits;  // made in the workspace
  bool folds_commits = false;               // they cannot land as they are, wherever the base stands
  std::vector<std::string> taken_out;       // in the snapshot's tree, and excluded or undecided
  std::vector<std::string> undecided;       // all the user's files that wait for --include or --exclude
  std::vector<std::string> included;        // the user's files that are part of the change
};

OwnChange read_own_change(Project& project, git::Repository& repository, const Task& task,
                          const Selection& selection, git::Ignored ignored = git::Ignored::Skip);

// The same, and holds the revision. It lets a Git step that is moving the task's files finish first.
OwnChange hold_own_change(Project& project, git::Repository& repository, TaskId task,
                          const Selection& selection, git::Ignored ignored = git::Ignored::Skip);
// Also stores the revision, unless the task has finished meanwhile.
OwnChange record_own_change(Project& project, git::Repository& repository, const Task& task);

// What reviews have named, and what approvals have excluded. It holds until the task lands.
Selection load_selection(Project& project, const Task& task);
void save_selection(Project& project, TaskId task, const Selection& selection);

// In any commit that would land as it is, too.
std::vector<std::string> list_forbidden(Project& project, TaskId task, const OwnChange& change);
// The ignored files that are new since the task began, and look like source. `change` must list ignored
// files.
std::vector<std::string> list_ignored_source(const git::Checkout& primary, const OwnChange& change,
                                             const Selection& selection);

}  // namespace control_room::engine
