#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "control_room/domain/ids.hpp"

namespace control_room {

enum class TaskState { Planning, Queued, Running, Review, Approved, Paused, Done, Blocked, Canceled };

inline constexpr std::array all_states{TaskState::Planning, TaskState::Queued,   TaskState::Running,
                                       TaskState::Review,   TaskState::Approved, TaskState::Paused,
                                       TaskState::Done,     TaskState::Blocked,  TaskState::Canceled};

std::string_view name_of(TaskState state);
std::optional<TaskState> parse_state(std::string_view name);
// Active tasks are the ones in the queue.
bool is_active(TaskState state);

enum class WorkspaceMode { Shared, Isolated };

// Git work that an event has asked for and that no settlement has finished. The numbers are stored.
enum class Duty { None = 0, Land = 1, Release = 2, Sync = 3, Resolve = 4, Start = 5, SetUp = 6 };

struct RequestedDuty {
  Duty duty = Duty::None;
  std::int64_t event = 0;

  bool operator==(const RequestedDuty&) const = default;
};

struct Task {
  TaskId id;
  std::string name;
  std::string thread_id;
  std::string agent;  // if `work` runs it; its thread, if it has one, is then that agent's
  TaskState state = TaskState::Planning;
  std::optional<TaskState> prior_state;  // what a BLOCKED or APPROVED task goes back to
  std::string blocked_reason;
  bool awaiting_user = false;
  std::int64_t queue_position = 0;   // among active tasks, from 1; otherwise 0
  std::int64_t queued_position = 0;  // among QUEUED tasks, from 1; otherwise 0
  std::vector<TaskId> dependencies;
  std::string obstacle;  // why its last attempt to start failed

  WorkspaceMode mode = WorkspaceMode::Shared;
  bool has_workspace = false;  // it owns its worker branch, and the checkout or a worktree
  ObjectId base_commit;
  ObjectId approved_commit;
  ObjectId landed_commit;

  std::string proposed_subject;
  bool includes_preexisting = false;
  bool conflicted = false;  // resuming must bring the conflict into its files

  // Revisions, by number. Both are 0 until there is one, and again after a landing.
  std::int64_t latest_revision = 0;
  std::int64_t reviewed_revision = 0;

  Duty duty = Duty::None;
  std::int64_t duty_event = 0;              // the sequence number of the request behind the duty
  std::vector<RequestedDuty> later_duties;  // they wait behind that one, in order
  bool interrupted = false;                 // a Git step has recorded its intent but not its result
  std::int64_t pending_brief = 0;           // the activation whose brief may not have arrived
  std::int64_t sent_brief = 0;              // the last one that was given to a sender

  // Whether a person talks to it in a Codex thread, which therefore gets its briefs.
  [[nodiscard]] bool has_chat() const { return !thread_id.empty() && agent.empty(); }
  // Running, in review or approved: no one else may have its workspace.
  [[nodiscard]] bool is_at_work() const;
  // Using the shared checkout, or about to.
  [[nodiscard]] bool occupies_checkout() const;

  // The present one, then the later ones.
  [[nodiscard]] std::vector<RequestedDuty> duties() const;
  // The sequence number of the approval that waits to land, or 0.
  [[nodiscard]] std::int64_t approval_event() const;
  void add_duty(Duty added, std::int64_t event);
  void finish_duty();
  void drop_duties(Duty dropped);
};

}  // namespace control_room
