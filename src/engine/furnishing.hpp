// Making a new worktree fit to work in: the ignored files that .worktreeinclude names, and the `setup`
// setting.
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
std::string run_setup(Project& project, const fs::path& folder, int child_guard, const Progress& progress);

// Set-up may take minutes, so it runs outside the Git lock, under a lock of the task's own.
std::optional<sys::FileLock> try_setup_lock(Project& project, TaskId task);
bool is_being_set_up(Project& project, TaskId task);

// Copies the files, and records all that was placed so that none of it is committed. False if set-up has to
// run first: the job then has that lock, and a later one brings the result.
[[nodiscard]] bool furnish(Job& job, const git::Checkout& worktree);

bool is_unchanged_copy(const WorkspaceRecord& record, const fs::path& folder, const std::string& path);

}  // namespace control_room::engine
