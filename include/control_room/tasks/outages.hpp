// An outage is not a task's fault. When an agent cannot be reached it is paused, and its tasks stay runnable.
#pragma once

#include "control_room/records/run_records.hpp"

namespace control_room {

struct FailedTurn {
  std::string reason;
  bool is_outage = false;  // the agent said so
  std::optional<sys::Time> resets_at;
  bool changed_nothing = false;
};

struct Blame {
  bool is_outage = false;
  std::vector<TaskId> wrongly_blocked;  // earlier tasks, whose failures now look like the same outage
};

// Pauses the task's agent if this is an outage. The user is told when one begins.
Blame note_failed_turn(Project& project, const Task& task, const FailedTurn& turn, RunRecord& run);
void note_good_turn(Project& project, const std::string& agent);

// Those that a task is waiting for.
std::map<std::string, Availability> list_paused_agents(Project& project);

// For a runner that is starting: the user may have logged in again.
void end_pauses(Project& project);

// As "claude is paused until 2027-01-02 08:19: usage limit reached".
std::string describe_pause(const std::string& agent, const Availability& availability);

}  // namespace control_room
