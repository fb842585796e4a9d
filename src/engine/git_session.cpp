#include "git_session.hpp"

#include "control_room/git/move.hpp"
#include "control_room/sys/clock.hpp"
#include "control_room/sys/error.hpp"

namespace control_room::engine {
namespace {

fs::path lock_file(Project& project) { return git::own_folder(project.primary()) / "lock"; }

}  // namespace

GitSession::GitSession(Project& project, sys::FileLock lock)
    : lock_(std::move(lock)), repository_(project.primary(), lock_) {
  announce("settling");
  remember_root(project.primary());
  git::recover(repository_);
}

std::unique_ptr<GitSession> GitSession::try_open(Project& project) {
  fs::create_directories(lock_file(project).parent_path());
  auto lock = sys::FileLock::acquire(lock_file(project), {});
  return lock ? std::make_unique<GitSession>(project, std::move(*lock)) : nullptr;
}

std::unique_ptr<GitSession> GitSession::open(Project& project) {
  std::unique_ptr<GitSession> session;
  if (sys::wait_until([&] { return (session = try_open(project)) != nullptr; }, git_lock_patience))
    return session;
  throw Error("BUSY", "The repository is in use by " + holder(project) + ".",
              "Run the command again when that has finished.");
}

bool GitSession::has_living_holder(Project& project) {
  return !sys::FileLock::holder(lock_file(project)).empty();
}

bool GitSession::is_held(Project& project) { return sys::FileLock::is_held(lock_file(project)); }

std::string GitSession::holder(Project& project) {
  const auto announced = sys::FileLock::holder(lock_file(project));
  return announced.empty() ? "another process" : announced;
}

}  // namespace control_room::engine
