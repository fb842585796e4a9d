// Running the project's checks on a commit. They run in a check checkout, outside the Git lock.
#pragma once

#include "control_room/records/check_records.hpp"

namespace control_room {

struct CheckPlan {
  TaskId task;
  ObjectId commit;  // under a ref
  Progress progress;
  std::function<bool()> is_wanted;
  bool retries_alone = true;  // after a failure beside other runs
};

// A pass is remembered by tree, command and set-up command.
bool has_passed_all(Project& project, const ObjectId& tree);
// Stands for the tree, with the checks and the set-up as they are now.
std::string key_of_run(Project& project, const ObjectId& tree);

// What `run_checks` would return for such a tree.
std::vector<CheckResult> list_remembered_passes(Project& project);

// In order of name, as far as the first failure. It waits for a free check checkout, and for any other run on
// the same tree.
std::vector<CheckResult> run_checks(Project& project, const CheckPlan& plan);
std::optional<Error> find_check_failure(Project& project, const std::vector<CheckResult>& results);

}  // namespace control_room
