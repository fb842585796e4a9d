#include "control_room/project/leases.hpp"

#include <array>

namespace control_room {
namespace {

// Long enough to outlast someone who is only looking at the lock.
constexpr std::chrono::milliseconds patience{100};

fs::path lease_file(const Project& project, TaskId task, Lease lease) {
  constexpr std::array endings{"", "-setup", "-landing"};
  return project.state_folder() / "leases" / (task.text() + endings.at(static_cast<std::size_t>(lease)));
}

fs::path runner_lock_file(const Project& project) { return project.state_folder() / "work.lock"; }

}  // namespace

std::optional<sys::FileLock> try_lease(Project& project, TaskId task, Lease lease) {
  const auto file = lease_file(project, task, lease);
  sys::create_private_folders(file.parent_path());
  return sys::FileLock::acquire(
      file, patience,
      lease == Lease::Landing ? sys::FileLock::Children::None : sys::FileLock::Children::Guarded);
}

bool is_leased(Project& project, TaskId task, Lease lease) {
  return sys::FileLock::is_held(lease_file(project, task, lease));
}

std::string lease_holder(Project& project, TaskId task, Lease lease) {
  const auto announced = sys::FileLock::holder(lease_file(project, task, lease));
  return announced.empty() ? "another process" : announced;
}

bool is_agent_alive(Project& project, TaskId task) {
  return sys::FileLock::has_children(lease_file(project, task, Lease::Agent));
}

std::optional<sys::FileLock> try_runner_lock(Project& project) {
  return sys::FileLock::acquire(runner_lock_file(project), {});
}

bool has_runner(Project& project) { return sys::FileLock::is_held(runner_lock_file(project)); }

}  // namespace control_room
