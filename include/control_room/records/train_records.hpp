// What the train has found wrong with a task, and what its agent has to do about that.
#pragma once

#include "control_room/records/check_records.hpp"

namespace control_room {

// The checks failed on the tree that the task would land as.
struct TrainFailure {
  std::string key;            // stands for that tree and those checks
  std::int64_t approval = 0;  // that was waiting then, if one was
  bool is_certain = false;    // all that is before it had passed, and no other run can have disturbed it
  std::vector<CheckResult> results;
};

std::optional<TrainFailure> find_train_failure(Project& project, TaskId task);
void save_train_failure(Project& project, TaskId task, const TrainFailure& failure);

// The key of the latest run of the checks that failed on the base itself.
std::string load_base_failure(Project& project);
void save_base_failure(Project& project, const std::string& key);

// A task that had been presented has gone back to its agent, for a conflict or a failing check.
struct Repair {
  std::int64_t revision = 0;  // that the user reviews or has approved; 0 once they have stepped in
  std::int64_t approval = 0;  // if there is one, it holds for as long as the task's own change stays the same
  std::vector<std::string> conflicts;
  std::string failure;
  bool failed_after_others = false;  // the failure was on top of tasks that have not landed
  bool has_begun = false;            // the workspace has been carried to where the problem shows

  // As "conflicts in a.txt".
  [[nodiscard]] std::string describe() const;
};

std::optional<Repair> find_repair(Project& project, TaskId task);
void save_repair(Project& project, TaskId task, const std::optional<Repair>& repair);

}  // namespace control_room
