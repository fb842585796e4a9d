// Which of a workspace's uncommitted changes are the task's own.
#pragma once

#include "control_room/git/scan.hpp"
#include "control_room/records/workspace_record.hpp"

namespace control_room {

struct Snapshot {
  git::Scan scan;
  ObjectId head;
  ObjectId tree;                 // HEAD's, with `own` applied
  ObjectId staged;               // HEAD's, with what the task has staged
  std::vector<git::Change> own;  // the task's uncommitted changes
  std::vector<std::string> own_repositories;
  std::vector<std::string> own_edited_submodules;
  std::vector<std::string> left_out;   // excluded, or the user's and untouched by the task
  std::vector<std::string> undecided;  // the user's, never tracked, and now edited or no longer ignored
  std::vector<std::string> altered;  // the user's uncommitted edits that are no longer as the user left them
};

// Whether `names` has the path, or a folder above it.
bool is_listed(const std::set<std::string>& names, const std::string& path);

struct SnapshotOptions {
  Selection selection;
  std::optional<git::Status> status;  // if it has been read already
  git::Entries known;                 // see git::ScanOptions
  bool is_setting_up = false;         // set-up is running again, and what it may rewrite is not the task's
};

Snapshot take_snapshot(git::Repository& repository, const git::Checkout& checkout,
                       const WorkspaceRecord& record, const SnapshotOptions& options = {});

}  // namespace control_room
