// Reading and making commits.
#pragma once

#include <future>

#include "control_room/domain/settings.hpp"
#include "control_room/git/trees.hpp"

namespace control_room::git {

// A commit of our own, for saving work or fixing a merge base. It runs nothing and moves no ref.
// Empty parents are left out.
ObjectId write_private_commit(Repository& repository, const ObjectId& tree, std::vector<ObjectId> parents,
                              const std::string& message);

// The same, with its parent's time, so that the same arguments always give the same commit.
ObjectId write_repeatable_commit(Repository& repository, const ObjectId& tree, const ObjectId& parent,
                                 const std::string& message);

std::string subject_of(Repository& repository, const ObjectId& commit);
// Whether `tip` has a commit past their merge base with the same subject and author's time, as after a
// rebase.
bool has_copy_of(Repository& repository, const ObjectId& tip, const ObjectId& commit);
// All that `commits` have and `tip` lacks. It walks the history once.
std::set<std::string> list_missing_from(Repository& repository, const ObjectId& tip,
                                        const std::vector<ObjectId>& commits);

struct CommitSummary {
  ObjectId id;
  std::string subject;
  std::vector<Change> changes;  // for a merge, those that differ from every parent
};

// Those that `tip` has and `excluded` lacks, oldest first.
std::vector<CommitSummary> list_commits(Repository& repository, const ObjectId& excluded,
                                        const ObjectId& tip);

// The user's hooks and signer are stopped when time runs out, or when the commit is no longer wanted.
struct CommitLimits {
  std::chrono::seconds timeout{};
  std::function<bool()> is_wanted;
};

enum class Signing { AsConfigured, Off };

// Commits as the user: their identity, hooks and signing.
class Committer {
 public:
  // Starts asking Git for the user's settings in `checkout`, so make one early and do other work meanwhile.
  Committer(Repository& repository, Checkout checkout, CommitLimits limits);

  [[nodiscard]] bool has_hooks() const { return settings_.get().has_hooks; }

  // These two run no hook and move no ref. The second keeps the author and message of `original`.
  ObjectId write(const ObjectId& tree, const ObjectId& parent, const std::string& subject);
  ObjectId rewrite(const ObjectId& original, const ObjectId& tree, const ObjectId& parent);

  // `git commit` of `tree` on the checkout's HEAD, which moves. Its reflog entry starts with `reason`. The
  // checkout's index is locked meanwhile, and is not changed.
  void commit_with_hooks(const ObjectId& tree, const std::string& subject, const std::string& reason,
                         Signing signing);

  // Only the pre-commit hook, with `tree` staged in a private index. Throws if it refuses.
  void run_pre_commit(const ObjectId& tree);

 private:
  struct Settings {
    bool has_hooks = false;
    fs::path borrowed_hooks;  // the primary checkout's, where a worktree lacks them
    bool signs = false;
    bool sets_encoding = false;
    std::string author;  // empty unless the user has configured an identity
    std::string committer;
  };

  static Settings load_settings(const Repository& repository, const Checkout& checkout);
  ObjectId write_with_git(const ObjectId& tree, const ObjectId& parent, const std::string& message,
                          sys::Environment author);
  sys::Finished run(Call call);
  Call call_with_hooks(const ObjectId& staged);

  Repository* repository_;
  Checkout checkout_;
  CommitLimits limits_;
  std::shared_future<Settings> settings_;
};

}  // namespace control_room::git
