#include "control_room/sys/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/process.hpp"

namespace control_room::sys {
namespace {

using namespace std::chrono_literals;

std::optional<pid_t> find_child(const Descriptor& children) {
  struct flock query {};
  query.l_type = F_WRLCK;
  if (fcntl(children.number(), F_GETLK, &query) != 0 || query.l_type == F_UNLCK) return std::nullopt;
  return query.l_pid;
}

// Sends `signal` to one orphan, if any is left, and says whether none was.
bool orphans_are_gone(const Descriptor& children, int signal) {
  const auto orphan = find_child(children);
  if (orphan > 0) kill(getpgid(*orphan) == *orphan ? -*orphan : *orphan, signal);
  return !orphan;
}

fs::path children_file(const fs::path& file) { return file.string() + ".children"; }

// Not open if there is no such file.
Descriptor open_to_look(const fs::path& file) { return Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC)); }

}  // namespace

std::optional<FileLock> FileLock::acquire(const fs::path& file, std::chrono::milliseconds patience,
                                          Children guard) {
  auto lock = Descriptor::open(file, O_RDWR | O_CREAT, 0600);
  const auto take = [&] {
    if (flock(lock.number(), LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) throw Error::from_errno("lock", file.string());
    return false;
  };
  if (!wait_until(take, patience)) return std::nullopt;
  if (guard == Children::None) return FileLock(std::move(lock), {});

  auto children = Descriptor::open(children_file(file), O_RDWR | O_CREAT, 0600);
  // SIGTERM comes first, since it lets an orphan remove its own temporary files.
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (wait_until([&] { return orphans_are_gone(children, signal); }, 2s)) {
      return FileLock(std::move(lock), std::move(children));
    }
  }
  return std::nullopt;
}

std::string FileLock::holder(const fs::path& file) {
  const auto text = find_file_text(file).value_or("");
  const auto process = std::atoi(text.c_str() + std::min(text.size(), text.find(' ')));
  return is_running(process) ? text.substr(0, text.find('\n')) : "";
}

bool FileLock::is_held(const fs::path& file) {
  const auto lock = open_to_look(file);
  return lock.is_open() && flock(lock.number(), LOCK_SH | LOCK_NB) != 0;
}

bool FileLock::has_children(const fs::path& file) {
  return find_child(open_to_look(children_file(file))).has_value();
}

void FileLock::announce(std::string_view activity) const {
  note_activity(activity);
  const auto line = "process " + std::to_string(getpid()) + ", which is " + std::string(activity) + "\n";
  // The note only informs whoever waits, so a full disk must not stop the holder here.
  [[maybe_unused]] const auto written = pwrite(lock_.number(), line.data(), line.size(), 0);
}

}  // namespace control_room::sys
