// A change to one task, with its options. Once someone has asked for it, it is a request in the event log.
#pragma once

#include "control_room/domain/fields.hpp"
#include "control_room/domain/ids.hpp"
#include "control_room/domain/selection.hpp"

namespace control_room {

enum class EventKind {
  Enqueue,
  Plan,
  Run,
  RunIsolated,
  Move,
  AddDependency,
  RemoveDependency,
  Ask,
  Answered,
  Model,
  Decide,
  Review,
  Rework,
  Approve,
  ApproveAndPause,
  Cancel,
  Exclude,
  Block,
  Resume,
  Reopen,
  Sync,
  Resolve,
  Card,
  Undo,
};

inline bool is_start(EventKind kind) { return kind == EventKind::Run || kind == EventKind::RunIsolated; }

inline bool is_approval(EventKind kind) {
  return kind == EventKind::Approve || kind == EventKind::ApproveAndPause;
}

// Whether it puts a commit on the base, which only the user's decision may do.
inline bool moves_base(EventKind kind) { return is_approval(kind) || kind == EventKind::Undo; }

struct Event {
  // `stored` must have passed `require_field`.
  Event(EventKind of_kind, TaskId of_task, Fields stored = {}, std::int64_t at = 0);

  // These three add what is known of who asked, and of what they were shown.
  void set_channel(const std::string& name);
  void set_user_request(const std::string& id);
  void set_revision(std::int64_t number);

  // The other tasks that it names.
  [[nodiscard]] std::vector<TaskId> other_tasks() const;

  EventKind kind;
  TaskId task;
  Fields payload;         // as the log stores it; the members below are read from it
  std::int64_t sequence;  // its place in the log, or 0

  std::optional<TaskId> before;
  std::optional<TaskId> after;
  std::optional<TaskId> dependency;
  std::optional<std::int64_t> position;
  NamedFiles files;
  bool skips_checks = false;
  bool wants_worktree = false;
  std::int64_t revision = 0;  // that the user was shown, or 0

  // Each of these is empty if it was not given.
  ObjectId tree;  // that the user was shown
  std::string subject;
  std::string summary;
  std::string question;
  std::string reason;
  std::string path;
  std::string channel;  // "board" or "telegram"
  std::string user_request;
};

}  // namespace control_room
