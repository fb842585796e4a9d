// An approval names a revision, and remembers how far its landing has got.
#pragma once

#include "control_room/records/check_records.hpp"
#include "control_room/records/revision_record.hpp"

namespace control_room {

// The commit that `git commit` made of the revision, with the user's hooks.
struct HookedCommit {
  ObjectId commit;
  ObjectId parent;
  bool in_workspace = false;       // so the files there have whatever the hooks made of them
  bool is_signed = false;          // if the user signs
  bool needs_clean_rerun = false;  // to tell the hooks' edits from anyone else's
};

struct Approval {
  std::int64_t event = 0;
  std::optional<Error> refusal;      // why it cannot land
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
  std::int64_t repairs = 0;  // how often it has gone back to its agent
};

// The task's latest, whatever came of it.
std::optional<Approval> find_approval(Project& project, TaskId task);
// Call inside a transaction.
void save_approval(Project& project, TaskId task, const Approval& approval);
void forget_approval(Project& project, TaskId task);

// The commit, as its tree and subject, that the hooks last refused in a check checkout. Empty if none.
std::string load_refused_commit(Project& project, TaskId task);
void save_refused_commit(Project& project, TaskId task, const std::string& description);

}  // namespace control_room
