// What is remembered about a task's workspace between processes.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "control_room/git/refs.hpp"
#include "control_room/git/trees.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

// Who made an uncommitted change that is not the task's. The numbers are stored.
enum class Author {
  User = 0,   // stays out of the commit
  Init = 1,   // our own edit to AGENTS.md or .gitignore: committed, but never moved aside
  Base = 2,   // a submodule that the base has moved on, and nobody has updated
  Setup = 3,  // what the `setup` setting wrote in a new worktree
};

struct ForeignChange {
  git::Entry before;
  git::Entry after;
  Author author = Author::User;
};

// Where a task's work stands: `tree`, uncommitted on top of `head`, which grew from `base_commit`.
struct WorkPosition {
  ObjectId base_commit;
  ObjectId head;
  ObjectId tree;
  ObjectId staged;  // the index, as a tree: some work, such as a force-added file, shows nowhere else
};

// An approval that was half done when the state had format 2. See format2.hpp.
struct Format2Approval {
  ObjectId parent;
  ObjectId tree;
  ObjectId staged;
  bool made_on_base = false;
};

struct WorkspaceRecord;

// A step that is under way. It is recorded before it begins, so that after a crash the next settlement can
// finish or undo it.
struct Starting {
  static constexpr const char* kind = "starting";
  WorkspaceMode mode = WorkspaceMode::Shared;
};

struct Syncing {
  static constexpr const char* kind = "shifting";
  git::RefUpdate ref;
  std::shared_ptr<const WorkspaceRecord> record_after;  // to store if the ref has moved
};

// The work is being copied to a worktree, and is still in the shared checkout.
struct Copying {
  static constexpr const char* kind = "copying";
};

// The work is in the worktree, and the shared checkout has yet to be put back.
struct Leaving {
  static constexpr const char* kind = "leaving";
  ObjectId files_from;
  ObjectId files_to;
  std::vector<std::string> repositories;
  bool has_changes = false;
};

// `git commit` is running on the worker branch, for the sake of the user's hooks.
struct Committing {
  static constexpr const char* kind = "committing";
  ObjectId tip;          // where the branch goes back to
  ObjectId parent;       // where it stands meanwhile
  bool on_base = false;  // HEAD goes back to the base
  std::string reason;    // how the commit's reflog entry starts
};

// The base is moving, so the approval cannot be withdrawn.
struct Advancing {
  static constexpr const char* kind = "advancing";
  ObjectId base_before;
  ObjectId commit;
};

using Step = std::variant<Starting, Syncing, Copying, Leaving, Committing, Advancing>;

struct WorkspaceRecord {
  ObjectId base_commit;
  // If `base_commit` is a stack (see stack.hpp): the base's commit under it, and the revisions in it.
  ObjectId stack_base;
  std::map<TaskId, std::int64_t> stacked_revisions;
  std::map<std::string, ForeignChange> foreign_changes;
  std::set<std::string> foreign_repositories;  // nested ones and edited submodules that predate the task
  fs::file_time_type started_at;
  std::string user_files;  // the name of their list, in the shared checkout; see user_files.hpp
  std::set<std::string> moved_user_files;  // those that came along to a worktree
  std::set<std::string> format2_ignored;   // what stands in for that list, if the task began under format 2
  std::map<std::string, git::Entry> conflicts;  // as the last sync wrote them
  std::map<std::string, std::string> copies;    // from .worktreeinclude, with their hashes
  bool needs_setup = false;                     // a sync has changed set-up's inputs
  std::set<std::string> setup_may_rewrite;      // while set-up runs again
  bool needs_revision = false;                  // a new worktree has yet to be given the latest revision
  std::set<std::string> restored;               // the paths that it was given
  bool was_lost = false;                        // the worktree is a replacement
  bool has_had_markers = false;
  bool altered_user_files = false;  // so the saved copy of them must outlive the task
  bool landed = false;
  ObjectId landed_head;  // the worker branch's tip, as it was approved
  std::optional<Format2Approval> format2_approval;
  std::optional<Step> step;

  // Null unless that kind of step is under way.
  template <typename Kind>
  [[nodiscard]] const Kind* find_step() const {
    return step ? std::get_if<Kind>(&*step) : nullptr;
  }
};

WorkspaceRecord load_workspace_record(Project& project, const Task& task);

// The record is dropped once the task has no workspace and no step under way.
void save_workspace_record(Project& project, const Task& task, const WorkspaceRecord& record);

// What went wrong when its worktree was last set up. Empty if nothing did.
std::string load_setup_failure(Project& project, TaskId task);
void save_setup_failure(Project& project, TaskId task, const std::string& failure);

// Stamps of the files that were already changed when an interrupted set-up ran again.
std::set<std::string> load_changes_before_setup(Project& project, TaskId task);
void save_changes_before_setup(Project& project, TaskId task, const std::set<std::string>& stamps);

}  // namespace control_room
