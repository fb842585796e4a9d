// What ControlRoom has kept rather than delete: leftovers of removed worktrees, and saved refs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "control_room/engine/project.hpp"

namespace control_room::engine {

inline constexpr std::string_view saved_refs_prefix = "refs/control-room/";
// As refs/control-room/T0001/work-1a2b3c4d5e. With no commit, how all such names begin.
std::string saved_ref(TaskId task, std::string_view what, const ObjectId& commit);
fs::path leftovers_root(const git::Checkout& primary);

// Saved refs and leftovers folders have names that begin with their task's ID.
std::optional<TaskId> task_named_by(std::string_view name);

struct SavedItem {
  TaskId task;
  std::string name;     // a folder's path, or a ref
  bool in_use = false;  // its task still has a workspace, which may need it; never deleted
};

struct SavedWork {
  std::vector<SavedItem> leftovers;
  std::vector<SavedItem> refs;
};

// Of one task, or of all.
SavedWork list_saved_work(Project& project, std::optional<TaskId> task);
// Returns what there was, including what was in use and so remains.
SavedWork delete_saved_work(Project& project, std::optional<TaskId> task);

}  // namespace control_room::engine
