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

// The approved snapshot. Retries and recoveries land this, whatever the files have become.
struct Approval {
  ObjectId parent;
  ObjectId tree;
  ObjectId staged;                        // what the index goes back to if our commit is undone
  std::optional<Standing> before_squash;  // to give the user's own commits back if the approval returns
  ObjectId approved_tree;                 // `tree` as the user approved it, before any merge or hook
  bool made_on_base = false;
  bool had_changes = false;
  std::vector<std::string> left_uncommitted;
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
using Step = std::variant<std::monostate, Starting, Shifting, Copying, Leaving>;

struct WorkspaceRecord {
  ObjectId base_commit;
  std::map<std::string, ForeignChange> foreign_changes;
  std::set<std::string> foreign_repositories;  // nested ones and edited submodules that predate the task
  std::set<std::string> ignored;  // at the start: the user's, even if the task changes the ignore rules
  fs::file_time_type started_at;
  std::map<std::string, git::Entry> conflicts;  // as the last sync wrote them
  std::map<std::string, std::string> copies;    // from .worktreeinclude, with their hashes
  std::optional<ObjectId> before_trial;         // the workspace's files, while checks are running in it
  ObjectId head_before_trial;
  bool has_had_markers = false;
  bool altered_user_files = false;  // so the saved copy of them must outlive the task
  bool landed = false;
  std::optional<Approval> approval;
  Step step;
};

Json serialize(const WorkspaceRecord& record);
WorkspaceRecord deserialize(const Json& stored);
WorkspaceRecord load_record(Project& project, const Task& task);

}  // namespace control_room::engine
