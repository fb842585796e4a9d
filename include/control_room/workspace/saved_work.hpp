// What ControlRoom has kept rather than delete: leftovers of removed worktrees, and saved refs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "control_room/project/project.hpp"

namespace control_room {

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

}  // namespace control_room
