// Proving a tree with the project's checks.
//
// A trial is prepared and cleared away under the Git lock, and runs outside it, under the landing lock. So
// other tasks start, sync and cancel meanwhile, while landings still go one at a time.
#pragma once

#include <optional>

#include "job.hpp"

namespace control_room::engine {

struct Trial {
  TaskId task;
  ObjectId tree;
  fs::path folder;
  bool in_workspace = false;
};

std::optional<sys::FileLock> try_landing_lock(Project& project);
bool has_landing_lock_holder(Project& project);
std::string landing_lock_holder(Project& project);

// A pass is remembered by tree and command.
bool has_passed_all(Project& project, const ObjectId& tree);
// The workspace itself if it holds exactly that tree, since its build
// caches are warm; else a checkout for the purpose.
Trial prepare_trial(Job& job, const git::Checkout& workspace, const ObjectId& tree, const ObjectId& parent);
// Stops at the first failure, or after a check that rewrote the files
// under test. Returns [{name, command, passed, cached, ...}].
Json run_trial(Project& project, const Trial& trial, const sys::FileLock& landing_lock,
               const Progress& progress);
// For `status` and the board.
void note_check_results(Project& project, TaskId task, const ObjectId& tree, Json results);
// Removes whatever a trial left, even a killed one. Files that appeared
// in the workspace are first saved under a ref.
void clear_trial(Job& job);
// For a `check` that was killed. Work may have gone on since, so nothing is taken out; but once, this refuses
// to go on without the user having been told which files might be the check's.
void close_abandoned_trial(Job& job);
bool is_being_checked(Project& project, TaskId task);
// What `run_trial` would return for a tree that has passed.
Json describe_passes(Project& project);
std::optional<Error> find_check_failure(const Json& results);

}  // namespace control_room::engine
