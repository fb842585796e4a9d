#pragma once

#include "control_room/engine/settlement.hpp"

namespace control_room::engine {

// NOLINTNEXTLINE(bugprone-exception-escape): the check misreads Json's move constructor
struct CheckReport {
  ObjectId tree;
  Json checks;
  std::optional<Error> failure;
  std::vector<std::string> warnings;
};

// Runs the project's checks on the tree that approving the task now would land.
CheckReport check_task(Project& project, TaskId id, const Progress& progress);

}  // namespace control_room::engine
