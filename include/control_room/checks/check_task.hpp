#pragma once

#include "control_room/records/check_records.hpp"

namespace control_room {

struct CheckReport {
  CheckRun run;
  std::optional<Error> failure;
};

// Records a revision, and runs the project's checks on the tree that approving it now would land.
CheckReport check_task(Project& project, TaskId id, const Progress& progress);

}  // namespace control_room
