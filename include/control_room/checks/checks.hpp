// Running the project's checks on a commit. They run in a check checkout, outside the Git lock.
#pragma once

#include "control_room/records/check_records.hpp"

namespace control_room {

struct CheckPlan {
  TaskId task;
  ObjectId commit;  // under a ref
  Progress progress;
  std::function<bool()> is_wanted;
};

// A pass is remembered by tree, command and set-up command.
bool has_passed_all(Project& project, const ObjectId& tree);
// What `run_checks` would return for such a tree.
std::vector<CheckResult> list_remembered_passes(Project& project);

// In order of name, as far as the first failure. It waits for a free check checkout.
std::vector<CheckResult> run_checks(Project& project, const CheckPlan& plan);
std::optional<Error> find_check_failure(Project& project, const std::vector<CheckResult>& results);

}  // namespace control_room
