// Making a new worktree fit to work in: the ignored files that
// .worktreeinclude names, and the `setup` setting.
#pragma once

#include <map>
#include <string>

#include "control_room/workspace/job.hpp"

namespace control_room {

// Each copy's path and hash.
using Copies = std::map<std::string, std::string>;
// The ignored files of the primary checkout that .worktreeinclude names.
std::vector<std::string> list_included_files(Project& project, const git::Repository& repository);
// Copies all that it can, and then throws if any failed.
void copy_included_files(Project& project, const git::Repository& repository, const fs::path& folder,
                         Copies& copies);
// Nothing if there is no such setting, or if it succeeded.
std::optional<CommandFailure> run_setup(Project& project, const fs::path& folder, int child_guard,
                                        const Progress& progress, const std::function<bool()>& is_wanted);
// The same in a task's worktree, for as long as the task needs one. Returns what went wrong, or an empty
// text.
std::string run_setup(Project& project, TaskId task, int child_guard, const Progress& progress);

// Whether set-up must run again: `setup.inputs` or the command itself names one of the paths, or it is a
// submodule.
bool changes_setup_inputs(const Settings& settings, const std::vector<git::Change>& changes);

// For a worktree that a killed start has left, where someone may have worked since. What is there now stays
// the task's own unless set-up writes it again, and is kept under a ref in case it does.
void note_changes_before_setup(Job& job, const git::Checkout& worktree);

// Copies the files, and records all that was placed so that none of it is
// committed. False if set-up, which may take minutes, has to run first, outside
// the Git lock: the job then has its lease, and a later job brings the result.
[[nodiscard]] bool prepare_worktree(Job& job, const git::Checkout& worktree);

// For after a sync that changed set-up's inputs. Like `prepare_worktree`, it takes two jobs.
void set_up_again(Job& job);

bool is_unchanged_copy(const WorkspaceRecord& record, const fs::path& folder, const std::string& path);

}  // namespace control_room
