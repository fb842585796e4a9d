// Reading a task's own change from its workspace, as a revision.
#pragma once

#include "control_room/git/commits.hpp"
#include "control_room/records/revision_record.hpp"
#include "control_room/workspace/snapshot.hpp"

namespace control_room {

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

// With the files that the task's reviews have named.
OwnChange read_own_change(Project& project, git::Repository& repository, const Task& task);

// The same, and holds the revision. It lets a Git step that is moving the task's files finish first.
OwnChange hold_own_change(Project& project, git::Repository& repository, TaskId task,
                          const Selection& selection, git::Ignored ignored = git::Ignored::Skip);
// Also stores the revision, unless the task has finished meanwhile.
OwnChange record_own_change(Project& project, git::Repository& repository, const Task& task);

// The files that the card forbids, among those that would land.
struct ForbiddenFiles {
  const git::CommitSummary* commit = nullptr;  // null for the change as a whole
  std::vector<std::string> paths;
};

// For the whole change, and then for each commit that would land as it is. Those with none are left out.
std::vector<ForbiddenFiles> find_forbidden(Project& project, TaskId task, const OwnChange& change);

// All of those paths, sorted.
std::vector<std::string> list_forbidden(Project& project, TaskId task, const OwnChange& change);
// The ignored files that are new since the task began, and look like source. `change` must list ignored
// files.
std::vector<std::string> list_ignored_source(const git::Checkout& primary, const OwnChange& change,
                                             const Selection& selection);

}  // namespace control_room
