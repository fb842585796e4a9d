// Making a new worktree fit to work in: the ignored files that
// .worktreeinclude names, and the `setup` setting.
#pragma once

#include <map>
#include <string>

#include "job.hpp"

namespace control_room::engine {

// Each copy's path and hash.
using Copies = std::map<std::string, std::string>;
// Copies all that it can, and then throws if any failed.
void copy_included_files(Project& project, const git::Repository& repository, const fs::path& folder,
                         Copies& copies);
// Empty if there is no such setting or it succeeded; otherwise what to tell the worker.
std::string run_setup(Project& project, TaskId task, const fs::path& folder, int child_guard,
                      const Progress& progress);

// For a worktree that a killed start has left, where someone may have worked since. What is there now stays
// the task's own unless set-up writes it again, and is kept under a ref in case it does.
void note_changes_before_setup(Job& job, const git::Checkout& worktree);

// Copies the files, and records all that was placed so that none of it is
// committed. False if set-up, which may take minutes, has to run first, outside
// the Git lock: the job then has its lease, and a later job brings the result.
[[nodiscard]] bool furnish(Job& job, const git::Checkout& worktree);

bool is_unchanged_copy(const WorkspaceRecord& record, const fs::path& folder, const std::string& path);

}  // namespace control_room::engine
