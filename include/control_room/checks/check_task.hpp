#pragma once

#include "control_room/git/repository.hpp"
#include "control_room/records/check_records.hpp"

namespace control_room {

struct CheckReport {
  CheckRun run;
  std::optional<Error> failure;
};

// Records a revision, and runs the project's checks on its change, on top of the latest base and what it
// stands on.
CheckReport check_task(Project& project, TaskId id, const Progress& progress);

// A commit of `tree` for the checks to run on, under a ref that lasts until the task's workspace is released.
ObjectId hold_for_checks(git::Repository& repository, TaskId task, const ObjectId& tree,
                         const ObjectId& parent);

}  // namespace control_room
