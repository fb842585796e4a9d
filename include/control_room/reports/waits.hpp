// Why a task is not moving. It is worked out here, and every front end shows what it is given.
#pragma once

#include "control_room/records/run_records.hpp"

namespace control_room {

// The most pressing first.
enum class WaitReason {
  Worktree,  // it has been deleted by hand
  Answer,    // from the user
  Brief,     // that has not been delivered
  Approval,
  Blocked,
  Dependencies,
  Setup,     // of its new worktree
  Start,     // that is under way, or was interrupted
  Landing,   // that no process is carrying out
  Obstacle,  // something in the repository keeps it from starting
  Outage,    // its agent is paused
  Runner,    // `work` is not running
  Slot,      // all of the runner's jobs are busy
  Checkout,  // another task has the shared one
};

constexpr auto names_of(WaitReason) {
  return std::array{"worktree", "answer",  "brief",    "approval", "blocked", "dependencies", "setup",
                    "start",    "landing", "obstacle", "outage",   "runner",  "slot",         "checkout"};
}

struct Wait {
  WaitReason reason = WaitReason::Obstacle;
  std::string text;
  std::vector<TaskId> tasks;  // that it waits for
};

// What all tasks have in common is looked up once, so use one for a whole list.
class WaitFinder {
 public:
  // `loaded` spares a query for each dependency that is among them.
  explicit WaitFinder(Project& project, const std::vector<Task>& loaded = {});

  std::vector<Wait> find_waits(const Task& task);

 private:
  TaskState state_of(TaskId id);
  std::optional<Wait> find_wait_for(const std::vector<TaskId>& tasks, const char* opening);
  std::optional<Wait> find_start_wait(const Task& task);
  Wait wait_for_runner(const Task& task);

  Project& project_;
  std::map<TaskId, TaskState> states_;
  std::optional<std::vector<TaskId>> occupants_;  // of the shared checkout: one or none
  std::optional<bool> has_runner_;
  std::map<std::string, Availability> availability_;  // by agent
};

}  // namespace control_room
