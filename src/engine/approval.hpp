// An approval names a revision, and remembers how far its landing has got.
//
// It can be withdrawn or replaced at any moment until the base moves, so every write checks that it stands.
#pragma once

#include "checks.hpp"
#include "control_room/domain/selection.hpp"
#include "revisions.hpp"

namespace control_room::engine {

// The commit that `git commit` made of the revision, with the user's hooks.
struct HookedCommit {
  ObjectId commit;
  ObjectId parent;
  bool in_workspace = false;  // so the files there have whatever the hooks made of them
  bool is_signed = false;     // if the user signs
  bool is_in_doubt = false;   // they changed files in the workspace, and so may someone else have
};

struct Approval {
  std::int64_t event = 0;
  std::optional<Error> refusal;      // why it must return
  std::optional<Revision> revision;  // nothing until the workspace could be read
  Selection selection;
  bool on_base = false;  // the workspace had the base checked out
  bool folds_commits = false;
  bool altered_user_files = false;
  std::vector<std::string> taken_out;  // see OwnChange
  std::vector<std::string> left_uncommitted;
  std::vector<std::string> changed_since_review;
  std::vector<std::string> unreviewed_commits;  // their subjects
  ObjectId stash;                               // the latest, at that moment

  std::optional<HookedCommit> hooked;
  ObjectId candidate;  // the commit that would land, while it is checked
  ObjectId candidate_base;
  std::vector<CheckResult> checks;
};

// The task's latest, whatever came of it.
std::optional<Approval> find_approval(Project& project, TaskId task);
// Call inside a transaction.
void save_approval(Project& project, TaskId task, const Approval& approval);
void forget_approval(Project& project, TaskId task);
// False, with nothing stored, if it has been withdrawn. A revision with no number gets one.
bool update_approval(Project& project, TaskId task, Approval& approval);
bool is_current(Project& project, TaskId task, std::int64_t event);

// Reads the workspace, and holds its revision. Any reason to return becomes its `refusal`.
Approval read_approval(Project& project, git::Repository& repository, const Task& task, const Event& request);
// The same without the Git lock. Nothing while a Git step is changing the workspace.
std::optional<Approval> read_approval_if_still(Project& project, const Task& task, const Event& request);
// For an approval that had to wait for such a step. Call it with the task's landing lease.
void complete_approval(Project& project, const Task& task);
// Whether the approval that waits is for the same files as `request`, with the same options.
bool repeats_approval(Project& project, const Task& task, const Event& request);
// Whether it is too late to withdraw the approval that waits. Exact inside a write transaction.
bool is_landing(Project& project, const Task& task);

Json describe_return(const Error& cause);
// Puts the task back in the state that it came from, unless that approval is over or `is_landing`.
std::optional<store::LogEntry> return_approval(Project& project, TaskId task, std::int64_t event,
                                               const Error& cause);

}  // namespace control_room::engine
