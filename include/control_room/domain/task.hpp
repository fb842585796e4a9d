#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "control_room/domain/ids.hpp"
#include "control_room/domain/states.hpp"
#include "control_room/sys/error.hpp"

namespace control_room {

enum class WorkspaceMode { Shared, Isolated };

// Git work that an event has asked for and that no settlement has finished. The numbers are stored.
enum class GitWork {
  None = 0,
  Land = 1,
  Release = 2,
  Sync = 3,
  Resolve = 4,
  Start = 5,
  SetUp = 6,
  Restore = 7
};

struct RequestedGitWork {
  GitWork git_work = GitWork::None;
  std::int64_t event = 0;

  bool operator==(const RequestedGitWork&) const = default;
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
  bool wants_worktree = false;       // when its turn in the queue comes
  std::int64_t queue_position = 0;   // among active tasks, from 1; otherwise 0
  std::int64_t queued_position = 0;  // among QUEUED tasks, from 1; otherwise 0
  std::vector<TaskId> dependencies;
  // The tasks that its work is built on, and that have yet to land. It lands only after them.
  std::vector<TaskId> stands_on;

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
  std::int64_t review_event = 0;  // the log's sequence number when it last came to review

  GitWork git_work = GitWork::None;
  std::int64_t git_work_event = 0;               // the sequence number of the request that asked for it
  std::vector<RequestedGitWork> later_git_work;  // they wait behind that one, in order
  bool interrupted = false;                      // a Git step has recorded its intent but not its result
  std::int64_t pending_brief = 0;                // the activation whose brief may not have arrived
  std::int64_t sent_brief = 0;                   // the last one that was given to a sender

  // Whether a person talks to it in a Codex thread, which therefore gets its briefs.
  [[nodiscard]] bool has_chat() const { return !thread_id.empty() && agent.empty(); }
  // No one else may have its workspace.
  [[nodiscard]] bool is_at_work() const { return spec_of(state).is_at_work; }

  // It is at work, or was blocked while it was.
  [[nodiscard]] bool has_begun() const {
    return is_at_work() || (state == TaskState::Blocked && prior_state != TaskState::Queued);
  }
  // Its files may be edited, synced and checked.
  [[nodiscard]] bool is_editable() const { return state == TaskState::Running || state == TaskState::Review; }

  [[nodiscard]] bool has_landed() const { return state == TaskState::Done || state == TaskState::Paused; }
  [[nodiscard]] bool is_finished() const { return state == TaskState::Done || state == TaskState::Canceled; }

  // It has landed, and a request to take that back is under way.
  [[nodiscard]] bool is_being_undone() const { return has_landed() && approval_event() != 0; }
  [[nodiscard]] bool depends_on(TaskId other) const;
  // The revision that reports are about: the one under review, or else the latest.
  [[nodiscard]] std::int64_t shown_revision() const {
    return state == TaskState::Review ? reviewed_revision : latest_revision;
  }
  // Using the shared checkout, or about to.
  [[nodiscard]] bool occupies_checkout() const;

  // The present one, then the later ones.
  [[nodiscard]] std::vector<RequestedGitWork> all_git_work() const;
  // The sequence number of the approval or the undo that waits to land, or 0.
  [[nodiscard]] std::int64_t approval_event() const;
  void add_git_work(GitWork added, std::int64_t event);
  void finish_git_work();
  void drop_git_work(GitWork dropped);
};

// What to do next with a task, as advice to a user.
std::string next_step(const Task& task);

// "T0003 is DONE", followed by `consequence`, and with the next step as its hint.
Error wrong_state(const Task& task, std::string_view consequence);

std::string cannot_start(TaskId task, const std::string& obstacle);

}  // namespace control_room
