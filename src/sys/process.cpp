#include "control_room/sys/process.hpp"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <pwd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>

#include <climits>

#include "control_room/sys/error.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/text.hpp"
#include "spawn.hpp"

namespace control_room::sys {

Finished run(const Command& command) {
  constexpr std::size_t kept_error_bytes = 4000;
  auto [child, in, out, err] = spawn(command, Tie::Attached, Streams::Apart);

  Finished finished;
  std::string_view input = command.input;
  int status = 0;
  // A daemon that the child started may keep the pipes open for ever, so the child's exit ends the reading.
  // After it, a few more rounds empty the pipes.
  bool exited = false;
  for (int last_rounds = 32; (out.is_open() || err.is_open()) && last_rounds > 0;) {
    if (input.empty()) in = {};
    std::array<pollfd, 3> waits{
        {{in.number(), POLLOUT, 0}, {out.number(), POLLIN, 0}, {err.number(), POLLIN, 0}}};
    poll(waits.data(), waits.size(), exited ? 0 : 20);
    if (waits[0].revents != 0) input = feed(in, input);
    if (waits[1].revents != 0 && !out.read_some(finished.out)) out = {};
    if (waits[2].revents != 0 && !err.read_some(finished.err)) err = {};
    if (finished.err.size() > kept_error_bytes)
      finished.err.replace(0, finished.err.size() - kept_error_bytes, "...");
    exited = exited || waitpid(child, &status, WNOHANG) == child;
    if (exited) --last_rounds;
  }
  in = {};
  if (!exited && waitpid(child, &status, 0) != child)
    throw Error::from_errno("wait for", command.arguments.front());
  finished.status = exit_status(status);
  diagnose("exit", std::to_string(finished.status));
  return finished;
}

void start_detached(const Command& command) {
  waitpid(spawn(command, Tie::Detached, Streams::None).process, nullptr, 0);
}

bool is_running(std::int64_t process) {
  return process > 0 && (kill(static_cast<pid_t>(process), 0) == 0 || errno == EPERM);
}

std::optional<std::string> find_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<fs::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) return fs::absolute(name);
  const auto search = find_variable("PATH").value_or("/usr/bin:/bin");
  for (const auto folder : split(search, ':')) {
    // A relative entry would run whatever a task has put in its workspace under that name.
    const auto candidate = fs::path(folder) / name;
    if (candidate.is_absolute() && access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate)) {
      return candidate;
    }
  }
  return std::nullopt;
}

std::string user_name() {
  if (auto name = find_variable("USER")) return std::move(*name);
  const auto* account = getpwuid(getuid());
  return account != nullptr ? account->pw_name : "user " + std::to_string(getuid());
}

const fs::path& own_executable() {
  // Asked once, since an upgrade may replace the file under a process that runs for days.
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  auto size = static_cast<uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  static const auto executable = fs::canonical(path.data());
#else
  static const auto executable = fs::canonical("/proc/self/exe");
#endif
  return executable;
}

}  // namespace control_room::sys
