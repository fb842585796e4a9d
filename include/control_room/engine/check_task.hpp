#pragma once

#include "control_room/engine/settlement.hpp"
#include "control_room/sys/error.hpp"

namespace control_room::engine {

struct CheckResult {
  std::string name;
  std::string command;  // empty for a set-up that failed
  bool passed = false;
  bool cached = false;
  bool retried = false;  // it was run again, alone
  double seconds = 0;
  std::string log_path;
  std::string failure;
};

void to_json(Json& described, const CheckResult& result);
void from_json(const Json& described, CheckResult& result);

struct CheckReport {
  std::int64_t revision = 0;
  ObjectId tree;
  std::vector<CheckResult> checks;
  std::optional<Error> failure;
};

// Records a revision, and runs the project's checks on the tree that approving it now would land.
CheckReport check_task(Project& project, TaskId id, const Progress& progress);

// {revision, tree, results}, of the revision that the task shows. Null if that has not been checked.
Json describe_check_results(Project& project, const Task& task);

}  // namespace control_room::engine
