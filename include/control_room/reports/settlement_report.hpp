// What a settlement's Git steps came to, sorted for whoever asked for it.
#pragma once

#include "control_room/reports/brief.hpp"
#include "control_room/reports/task_view.hpp"
#include "control_room/workspace/job.hpp"

namespace control_room {

// An approval that has landed, conflicted or returned.
struct Completion {
  TaskView task;
  Outcome outcome;
  std::optional<outcome::Released> release;  // of its workspace, after a landing
};

// Who sends a brief to its thread.
enum class Sender { Caller, ControlRoom };
constexpr auto names_of(Sender) { return std::array{"caller", "control-room"}; }

// A task that has started.
struct Activation {
  std::int64_t id = 0;
  bool recovered = false;
  TaskView task;
  Brief brief;
  std::optional<Sender> sender;
};

// A workspace that was given up without a landing.
struct Release {
  TaskId task;
  outcome::Released details;
};

enum class IdleReason {
  CheckoutTaken,
  QueueEmpty,
  WaitingForRunner,
  DependenciesPending,
  WorkspaceUnavailable,
  Busy
};
constexpr auto names_of(IdleReason) {
  return std::array{"ACTIVE_TASK_PRESENT",  "QUEUE_EMPTY",           "WAITING_FOR_RUNNER",
                    "DEPENDENCIES_PENDING", "WORKSPACE_UNAVAILABLE", "BUSY"};
}

struct SettlementReport {
  bool settled = true;
  std::vector<Completion> completions;
  std::optional<Activation> activation;             // in the shared checkout
  IdleReason idle_reason = IdleReason::QueueEmpty;  // why there is none
  std::vector<Activation> isolated_activations;
  std::vector<Release> releases;
  std::vector<TaskId> pending_briefs;
  std::vector<std::string> warnings;
};

// `is_locked_out` says that the settlement gave up waiting for another process.
SettlementReport report_jobs(Project& project, const JobReport& jobs, bool is_locked_out);

}  // namespace control_room
