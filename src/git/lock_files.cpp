#include "lock_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "control_room/git/detached_checkout.hpp"
#include "control_room/sys/clock.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::git {
namespace {

constexpr std::string_view index_lock_mark =
    "control-room was stopped; `control-room settle` removes this lock.\n";

fs::path claims_file(const Repository& repository) {
  return own_folder(repository.primary()) / "claimed-locks";
}

void remove_if_marked(const fs::path& lock_file) {
  std::error_code missing;
  if (fs::file_size(lock_file, missing) == index_lock_mark.size() &&
      sys::find_file_text(lock_file) == index_lock_mark) {
    fs::remove(lock_file);
  }
}

void remove_if_claimed(const fs::path& lock_file, fs::file_time_type claimed_at) {
  std::error_code missing;
  const auto locked_at = fs::last_write_time(lock_file, missing);
  if (missing || locked_at < claimed_at) return;
  // Another program could have taken it since we were killed, but a living one lets go within moments.
  const auto let_go = [&] { return fs::last_write_time(lock_file, missing) != locked_at; };
  if (!sys::wait_until(let_go, std::chrono::milliseconds(500))) fs::remove(lock_file);
}

}  // namespace

Error locked_by_another_program(const fs::path& lock_file) {
  return {ErrorCode::GitLocked, "Another program holds " + lock_file.string() + ".",
          "Let it finish, or delete that file if no Git program is running; then run the command again."};
}

IndexLock::IndexLock(Repository& repository, const Checkout& checkout)
    : file_(checkout.git_dir / "index.lock") {
  const auto mark = own_folder(repository.primary()) / "index-lock-mark";
  if (sys::find_file_text(mark) != index_lock_mark) sys::replace_file(mark, index_lock_mark);
  if (!sys::wait_until([&] { return sys::link_or_copy(mark, file_); }, lock_patience)) {
    throw locked_by_another_program(file_);
  }
  sys::fault_point("index locked");
}

IndexLock::~IndexLock() {
  std::error_code ignored;
  fs::remove(file_, ignored);
}

LockClaim::LockClaim(Repository& repository, const std::vector<fs::path>& lock_files)
    : file_(sys::Descriptor::open(claims_file(repository), O_WRONLY | O_CREAT)) {
  std::string claimed;
  for (const auto& lock_file : lock_files) {
    if (!sys::is_present(lock_file))
      claimed += lock_file.lexically_relative(repository.primary().git_dir).string() + "\n";
  }
  if (!file_.write_all(claimed)) throw Error::from_errno("write", claims_file(repository).string());
}

// Emptying the file costs much less than making it again.
LockClaim::~LockClaim() { [[maybe_unused]] const int status = ftruncate(file_.number(), 0); }

void remove_own_stale_locks(Repository& repository) {
  const auto& primary = repository.primary();
  remove_if_marked(primary.git_dir / "index.lock");
  for (const auto& worktree : list_worktrees(primary)) {
    if (!is_detached_checkout(worktree)) remove_if_marked(worktree.git_dir / "index.lock");
  }
  remove_claimed_locks(repository);
}

void remove_claimed_locks(Repository& repository) {
  const auto& primary = repository.primary();
  const auto file = claims_file(repository);
  const auto claimed = sys::find_file_text(file);
  if (!claimed || claimed->empty()) return;
  for (const auto name : sys::split(*claimed, '\n'))
    remove_if_claimed(primary.git_dir / name, fs::last_write_time(file));
  fs::remove(file);
}

}  // namespace control_room::git
