#pragma once

#include <memory>

#include "control_room/git/repository.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

// The Git lock, and the repository opened under it with any killed holder's step taken back.
class GitLock {
 public:
  // Null if another process has the lock.
  static std::unique_ptr<GitLock> try_open(Project& project);
  // For commands that cannot go on without it: waits a minute, then refuses.
  static std::unique_ptr<GitLock> open(Project& project);
  static std::string holder(Project& project);
  static bool has_living_holder(Project& project);
  // Exact, while the two above may be out of date.
  static bool is_held(Project& project);

  GitLock(Project& project, sys::FileLock lock);

  git::Repository& repository() { return repository_; }
  void announce(std::string_view activity) const { lock_.announce(activity); }

 private:
  sys::FileLock lock_;
  git::Repository repository_;
};

inline constexpr std::chrono::seconds git_lock_patience{60};

}  // namespace control_room
