// Keeps the train checked while the runner is alive, and sends a task that has left it back to its agent.
#pragma once

#include <deque>

#include "control_room/train/train_checks.hpp"

namespace control_room::runner {

class TrainKeeper {
 public:
  TrainKeeper(Project& project, bool ahead) : project_(project), ahead_(ahead), checker_(project) {}

  // Costs little unless the base, a review or a result has changed.
  void look();
  // Says whether a check has ended since the last call.
  bool collect(const std::function<void(const std::string&)>& narrate);
  [[nodiscard]] bool is_busy() const { return checker_.is_busy(); }

  // The tasks that are in the train, which others can start on.
  [[nodiscard]] const std::set<TaskId>& members() const { return members_; }
  // Agents' tasks in review whose worktrees have an old revision of a task below. Each is given once.
  std::optional<TaskId> take_stale_task();

 private:
  std::string describe_inputs();
  // True if that has changed the train.
  bool send_back_failures(git::Repository& repository, const Train& train);
  void note_stale_tasks(git::Repository& repository, const Train& train);
  bool is_new(const char* what, const TrainEntry& entry);

  Project& project_;
  bool ahead_;
  TrainChecker checker_;
  std::optional<std::string> inputs_;
  std::set<TaskId> members_;
  std::deque<TaskId> stale_;
  std::set<std::string> seen_;  // so that a problem that stays the same is not taken up for ever
};

}  // namespace control_room::runner
