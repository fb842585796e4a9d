// What the engine remembers about a task's workspace between processes.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "control_room/engine/project.hpp"
#include "control_room/git/refs.hpp"
#include "control_room/git/trees.hpp"

namespace control_room::engine {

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
struct Standing {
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

// The intent of a step that is under way, recorded first so that the next settlement can finish or undo it.
struct Starting {
  WorkspaceMode mode = WorkspaceMode::Shared;
};
struct Shifting {
  git::RefUpdate ref;
  std::string record_after;  // the whole record, as JSON, that holds if the ref moved
};
struct Copying {};  // the work is still in the shared checkout; the worktree is only a draft
struct Leaving {    // the work is in the worktree; the shared checkout is yet to be put back
  ObjectId files_from;
  ObjectId files_to;
  std::vector<std::string> repositories;
  bool has_changes = false;
};
struct Committing {      // the worker branch is lent to `git commit`, so that the user's hooks run
  ObjectId tip;          // where it goes back to
  ObjectId parent;       // where it stands meanwhile
  bool on_base = false;  // HEAD goes back to the base
  std::string reason;    // how the commit's reflog entry starts
};
struct Advancing {  // the base is moving, so the approval cannot be withdrawn
  ObjectId base_before;
  ObjectId commit;
};
using Step = std::variant<std::monostate, Starting, Shifting, Copying, Leaving, Committing, Advancing>;

struct WorkspaceRecord {
  ObjectId base_commit;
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
  Step step;
};

Json serialize(const WorkspaceRecord& record);
WorkspaceRecord deserialize(const Json& stored);
WorkspaceRecord load_record(Project& project, const Task& task);

}  // namespace control_room::engine
