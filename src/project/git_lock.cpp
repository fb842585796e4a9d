#include "control_room/project/git_lock.hpp"

#include "control_room/git/move.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room {
namespace {

fs::path lock_file(Project& project) { return git::own_folder(project.primary()) / "lock"; }

}  // namespace

GitLock::GitLock(Project& project, sys::FileLock lock)
    : lock_(std::move(lock)), repository_(project.primary(), lock_) {
  announce("settling");
  remember_root(project.primary());
  git::recover(repository_);
}

std::unique_ptr<GitLock> GitLock::try_open(Project& project) {
  fs::create_directories(lock_file(project).parent_path());
  auto lock = sys::FileLock::acquire(lock_file(project), {});
  return lock ? std::make_unique<GitLock>(project, std::move(*lock)) : nullptr;
}

std::unique_ptr<GitLock> GitLock::open(Project& project) {
  std::unique_ptr<GitLock> lock;
  if (sys::wait_until([&] { return (lock = try_open(project)) != nullptr; }, git_lock_patience)) return lock;
  throw Error(ErrorCode::Busy, "The repository is in use by " + holder(project) + ".",
              "Run the command again when that has finished.");
}

bool GitLock::has_living_holder(Project& project) {
  return !sys::FileLock::holder(lock_file(project)).empty();
}

bool GitLock::is_held(Project& project) { return sys::FileLock::is_held(lock_file(project)); }

std::string GitLock::holder(Project& project) {
  const auto announced = sys::FileLock::holder(lock_file(project));
  return announced.empty() ? "another process" : announced;
}

}  // namespace control_room
