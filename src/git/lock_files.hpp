// Git's own `.lock` files. A killed step leaves them behind, and we may delete only those that are ours.
#pragma once

#include <chrono>
#include <vector>

#include "control_room/git/repository.hpp"
#include "control_room/sys/error.hpp"

namespace control_room::git {

inline constexpr std::chrono::milliseconds lock_patience{2000};

Error locked_by_another_program(const fs::path& lock_file);

// Holds a checkout's index.lock. The file appears with our mark already in it, so it is known to be ours,
// and git children work on private copies of the index, so they never take it themselves.
class IndexLock {
 public:
  IndexLock(Repository& repository, const Checkout& checkout);
  IndexLock(const IndexLock&) = delete;
  IndexLock& operator=(const IndexLock&) = delete;
  ~IndexLock();

 private:
  fs::path file_;
};

// Ref locks are taken by libgit2 or git and cannot carry a mark. For the moment that one is in use, this
// notes on disk which of `lock_files` were free, so that one found there after a kill is known to be ours.
class LockClaim {
 public:
  LockClaim(Repository& repository, const std::vector<fs::path>& lock_files);
  LockClaim(const LockClaim&) = delete;
  LockClaim& operator=(const LockClaim&) = delete;
  ~LockClaim();

 private:
  sys::Descriptor file_;
};

// Deletes the lock files that a killed step of ours left behind.
void remove_own_stale_locks(Repository& repository);
void remove_claimed_locks(Repository& repository);

}  // namespace control_room::git
