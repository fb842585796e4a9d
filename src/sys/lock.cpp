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
#include "control_room/sys/process.hpp"

namespace control_room::sys {
namespace {

using namespace std::chrono_literals;

// Sends `signal` to one orphan, if any is left, and says whether none was.
bool orphans_are_gone(const Descriptor& children, int signal) {
  struct flock query {};
  query.l_type = F_WRLCK;
  if (fcntl(children.number(), F_GETLK, &query) != 0 || query.l_type == F_UNLCK) return true;
  if (query.l_pid > 0) kill(getpgid(query.l_pid) == query.l_pid ? -query.l_pid : query.l_pid, signal);
  return false;
}

}  // namespace

std::optional<FileLock> FileLock::acquire(const fs::path& file, std::chrono::milliseconds patience) {
  auto lock = Descriptor::open(file, O_RDWR | O_CREAT);
  const auto take = [&] {
    if (flock(lock.number(), LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) throw Error::from_errno("lock", file.string());
    return false;
  };
  if (!wait_until(take, patience)) return std::nullopt;

  auto children = Descriptor::open(file.string() + ".children", O_RDWR | O_CREAT);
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

void FileLock::announce(std::string_view activity) const {
  const auto line = "process " + std::to_string(getpid()) + ", which is " + std::string(activity) + "\n";
  // The note is a courtesy to whoever waits: a full disk must not stop the holder here.
  [[maybe_unused]] const auto written = pwrite(lock_.number(), line.data(), line.size(), 0);
}

}  // namespace control_room::sys
