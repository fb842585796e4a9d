#include "control_room/sys/process.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/spawn.hpp"
#include "control_room/sys/text.hpp"
#include "process_tree.hpp"
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <fcntl.h>
#include <pwd.h>
#include <termios.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include <climits>

namespace control_room::sys {

namespace {

using namespace std::chrono_literals;

// A child in our own process group, and what it has printed.
class Attached {
 public:
  explicit Attached(const Command& command)
      : command_(command), child_(spawn(command, Tie::Attached, Streams::Apart)), input_(command.input) {}

  [[nodiscard]] pid_t process() const { return child_.process; }
  [[nodiscard]] bool has_streams() const { return child_.output.is_open() || child_.errors.is_open(); }

  bool has_exited() {
    exited_ = exited_ || waitpid(child_.process, &status_, WNOHANG) == child_.process;
    return exited_;
  }

  void exchange(std::chrono::milliseconds patience) {
    constexpr std::size_t kept_error_bytes = 4000;
    if (input_.empty()) child_.input = {};
    sys::exchange(child_, input_, finished_.out, finished_.err, patience);
    if (finished_.err.size() > kept_error_bytes)
      finished_.err.replace(0, finished_.err.size() - kept_error_bytes, "...");
  }

  Finished finish() && {
    // A daemon that the child started may keep the pipes open for ever, so they get only a few more rounds.
    for (int last_rounds = 32; has_streams() && last_rounds > 0; --last_rounds) exchange(0ms);
    child_.input = {};
    if (!exited_ && waitpid(child_.process, &status_, 0) != child_.process)
      throw Error::from_errno("wait for", command_.arguments.front());
    finished_.status = exit_status(status_);
    diagnose("exit", std::to_string(finished_.status));
    if (finished_.status != 0) throw_if_interrupted();
    return std::move(finished_);
  }

 private:
  const Command& command_;
  Spawned child_;
  std::string_view input_;
  Finished finished_;
  int status_ = 0;
  bool exited_ = false;
};

// While one exists, the terminal does not turn Ctrl-C into a signal.
class CtrlCDisabled {
 public:
  CtrlCDisabled() : terminal_(open("/dev/tty", O_RDWR | O_CLOEXEC)) { was_listening_ = listen(false); }
  CtrlCDisabled(const CtrlCDisabled&) = delete;
  CtrlCDisabled& operator=(const CtrlCDisabled&) = delete;
  ~CtrlCDisabled() {
    if (was_listening_) listen(true);
  }

 private:
  // Returns whether that changed anything.
  bool listen(bool listens) {
    termios modes{};
    if (tcgetpgrp(terminal_.number()) != getpgrp() || tcgetattr(terminal_.number(), &modes) != 0)
      return false;
    if (((modes.c_lflag & ISIG) != 0) == listens) return false;
    modes.c_lflag ^= ISIG;
    return tcsetattr(terminal_.number(), listens ? TCSAFLUSH : TCSANOW, &modes) == 0;
  }

  Descriptor terminal_;
  bool was_listening_ = false;
};

bool is_interrupt_ignored() {
  struct sigaction current {};
  return sigaction(SIGINT, nullptr, &current) == 0 && current.sa_handler == SIG_IGN;
}

// SIGINT comes first, since it is on Ctrl-C that a tool such as lint-staged puts files back. A second one
// would cut that short, whether it came from us or from the keyboard.
void end(Attached& child, ProcessTree& tree) {
  const CtrlCDisabled disabled;
  if (!is_interrupted() || !wait_until([&] { return child.has_exited(); }, 200ms)) tree.signal(SIGINT);
  if (!is_interrupt_ignored() && tree.wait_for_end(10s)) return;
  tree.signal(SIGTERM);
  if (!tree.wait_for_end(1s)) tree.signal(SIGKILL);
}

}  // namespace

Finished run(const Command& command) {
  Attached child(command);
  while (child.has_streams() && !child.has_exited()) child.exchange(20ms);
  return std::move(child).finish();
}

std::optional<Finished> run_while(const Command& command, const std::function<bool()>& is_wanted) {
  Attached child(command);
  ProcessTree tree(child.process());
  bool wanted = true;
  for (auto next_look = std::chrono::steady_clock::now();
       wanted && !is_interrupted() && !child.has_exited();) {
    child.exchange(child.has_streams() ? 20ms : 1ms);
    if (std::chrono::steady_clock::now() < next_look) continue;
    next_look = std::chrono::steady_clock::now() + 100ms;
    tree.refresh();
    wanted = is_wanted();
  }
  if (!wanted || is_interrupted()) end(child, tree);
  auto finished = std::move(child).finish();
  return wanted ? std::optional(std::move(finished)) : std::nullopt;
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
