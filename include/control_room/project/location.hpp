// Finding the project from a folder, without starting libgit2 or a process.
#pragma once

#include <optional>

#include "control_room/git/location.hpp"

namespace control_room {

struct Location {
  git::Checkout primary;
  fs::path state_root;
  fs::path folder;                      // where the caller stands, as a real path
  std::optional<TaskId> worktree_task;  // whose worktree holds that folder
  bool in_foreign_worktree = false;

  [[nodiscard]] fs::path database() const;
};

fs::path codex_home();
// `given`, or if that is empty, the one under CODEX_HOME.
fs::path state_root_or_default(const fs::path& given);
// Refuses a folder that is in no repository.
Location locate(const fs::path& folder, const fs::path& state_root);
fs::path state_folder(const fs::path& state_root, const fs::path& project_root);
fs::path database_in(const fs::path& state_folder);
fs::path worktree_folder(const fs::path& project_root, TaskId task);

// State is found by the repository's path, so the repository also remembers the path that it had.
void remember_root(const git::Checkout& primary);
// The path that still has this repository's state, if it has been moved.
// A copy has none: the original keeps it.
std::optional<fs::path> find_former_root(const Location& location);

}  // namespace control_room
