// Proving a commit with the project's checks. They run in a check checkout, outside the Git lock.
#pragma once

#include "control_room/engine/check_task.hpp"

namespace control_room::engine {

struct CheckOrder {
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
std::vector<CheckResult> run_checks(Project& project, const CheckOrder& order);
std::optional<Error> find_check_failure(Project& project, const std::vector<CheckResult>& results);

// Results belong to a revision. `tree` is its change on the base as it then stood.
void save_check_results(Project& project, TaskId task, std::int64_t revision, const ObjectId& tree,
                        std::vector<CheckResult> results);
void forget_check_results(Project& project, const Task& task);
// The revision that a task's reports are about: the one under review, or else the latest.
std::int64_t shown_revision(const Task& task);

}  // namespace control_room::engine
