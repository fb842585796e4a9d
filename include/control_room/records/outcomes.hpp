// What Git steps come to. Each outcome is an entry in the event log, under its `kind`. Its lists of paths
// have been through `for_report`.
#pragma once

#include <variant>

#include "control_room/domain/log_entry.hpp"
#include "control_room/records/landing_record.hpp"

namespace control_room {

namespace outcome {

struct Started {
  static constexpr const char* kind = "STARTED";
  bool recovered = false;  // a crash had cut the start short
};

struct NotStarted {
  static constexpr const char* kind = "START_FAILED";
  Error error;
};

struct Landed {
  static constexpr const char* kind = "LANDED";
  ObjectId commit;         // empty if there was nothing to land
  bool committed = false;  // we made that commit
  bool merged = false;     // it came from a worker branch
  bool already_committed = false;
  bool no_uncommitted_changes = false;
  std::vector<std::string> files;
  std::size_t file_count = 0;
  std::vector<std::string> left_uncommitted;
  std::string saved_commits;  // the ref that keeps the commits that were folded
  std::vector<std::string> changed_since_review;
  std::vector<std::string> unreviewed_commits;
  std::vector<std::string> changed_by_hooks;
  std::optional<LandingRecord> record;
};

struct Conflicted {
  static constexpr const char* kind = "APPROVAL_CONFLICTED";
  std::vector<std::string> conflicts;
  bool sent_back = false;  // to its agent
};

struct Returned {
  static constexpr const char* kind = "APPROVAL_RETURNED";
  Error error;
  bool sent_back = false;  // to its agent
};

struct Undone {
  static constexpr const char* kind = "UNDONE";
  ObjectId commit;  // that took the landing back; empty if the base no longer had it
  ObjectId undone_commit;
  std::vector<std::string> files;
  std::vector<TaskId> waiting_dependents;  // they now wait for it again
  std::vector<TaskId> landed_dependents;
  std::vector<CheckResult> checks;
};

// An undone task has its worktree and its work again.
struct Restored {
  static constexpr const char* kind = "WORKSPACE_RESTORED";
};

// A task in review has gone back to its agent, for what the train found.
struct SentBack {
  static constexpr const char* kind = "SENT_BACK";
  std::vector<std::string> conflicts;
  std::string failed_check;
};

// Its agent has put that right, and its own change is the same as before.
struct CarriedOver {
  static constexpr const char* kind = "CARRIED_OVER";
  std::int64_t revision = 0;
  bool keeps_approval = false;
};

enum class ReasonToKeep { Changes, Commits };
constexpr auto names_of(ReasonToKeep) { return std::array{"DIRTY_WORKSPACE", "TASK_COMMITS_PRESENT"}; }

struct Released {
  static constexpr const char* kind = "WORKSPACE_RELEASED";
  std::optional<ReasonToKeep> kept_for;  // nothing if the workspace was removed
  std::string worktree;                  // where the work is kept
  bool was_isolated = true;
  bool branch_deleted = false;
  // Each of these is a ref or a folder, or is empty.
  std::string saved_preexisting;
  std::string saved_user_files;
  std::string leftovers;
};

struct Synced {
  static constexpr const char* kind = "WORKSPACE_SYNCED";
  bool moved = false;
  std::string saved_commits;
  std::vector<std::string> conflicts;  // still open
};

struct SetUp {
  static constexpr const char* kind = "WORKSPACE_SET_UP";
  bool passed = false;
};

struct Resolved {
  static constexpr const char* kind = "CONFLICT_RESOLVED";
  std::string path;
  std::vector<std::string> conflicts;  // still open
};

struct Failed {
  static constexpr const char* kind = "STEP_FAILED";
  Error error;
};

using Result = std::variant<Started, NotStarted, Landed, Conflicted, Returned, Released, Synced, SetUp,
                            Resolved, Failed, Undone, Restored, SentBack, CarriedOver>;

void to_json(Json& json, const Result& result);

}  // namespace outcome

struct Outcome {
  TaskId task;
  std::int64_t cause = 0;  // the request behind it, if there is one
  outcome::Result result;
  std::int64_t sequence = 0;

  // Null if it is of another kind.
  template <typename Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&result);
  }

  [[nodiscard]] bool ends_approval() const {
    return as<outcome::Landed>() != nullptr || as<outcome::Conflicted>() != nullptr ||
           as<outcome::Returned>() != nullptr || as<outcome::Undone>() != nullptr;
  }

  // Null unless it is one of the kinds that have an error.
  [[nodiscard]] const Error* error() const;
};

// Appends it to the log, and returns it with its sequence number.
Outcome log_outcome(Project& project, Outcome outcome);

// Nothing for any other entry.
std::optional<Outcome> read_outcome(const LogEntry& entry);

// What came of the request numbered `cause`, oldest first.
std::vector<Outcome> load_outcomes(Project& project, TaskId task, std::int64_t cause);

// Logs something that is neither a request nor an outcome, such as "REGISTERED".
void log_occurrence(Project& project, LogEntry entry);

}  // namespace control_room
