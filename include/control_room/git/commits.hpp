#pragma once

#include <future>
#include <string>

#include "control_room/git/trees.hpp"

namespace control_room::git {

// A commit of our own, for saving work or fixing a merge base. It runs nothing and moves no ref.
ObjectId write_private_commit(Repository& repository, const ObjectId& tree, const ObjectId& parent,
                              const std::string& message);

struct CommitRequest {
  Branch branch;  // checked out, and at `parent`
  ObjectId parent;
  ObjectId tree;
  std::string subject;
  std::string reason;  // the reflog entry starts with it, which is how a recovery knows the commit
};

// Commits as the user: their identity, hooks and signing.
class Committer {
 public:
  // Starts asking Git for the user's settings, so make one early and do other work meanwhile.
  Committer(Repository& repository, Checkout checkout);

  // Whether the user's programs take part, and so may rewrite working files and what is committed.
  [[nodiscard]] bool runs_programs() const { return habits_.get().runs_programs; }
  // Moves the branch and returns the commit. The checkout's index is not touched.
  ObjectId commit(const CommitRequest& request);

 private:
  struct Habits {
    bool runs_programs = false;
    fs::path borrowed_hooks;  // the primary checkout's, where a worktree lacks them
    sys::Finished author;
    sys::Finished committer;
  };
  static Habits load_habits(const Repository& repository, const Checkout& checkout);
  ObjectId commit_with_git(const CommitRequest& request);
  ObjectId commit_with_libgit2(const CommitRequest& request);

  Repository* repository_;
  Checkout checkout_;
  std::shared_future<Habits> habits_;
};

}  // namespace control_room::git
