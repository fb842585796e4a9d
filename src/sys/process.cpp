#include "control_room/sys/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <mutex>

#include "control_room/sys/descriptor.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/text.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it nowhere

namespace control_room::sys {
namespace {

constexpr std::size_t kept_error_bytes = 4000;

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe open_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw Error::from_errno("create", "a pipe");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::vector<std::string> build_environment(const Environment& changes) {
  std::vector<std::string> variables;
  for (char** each = environ; *each != nullptr; ++each) {
    std::string variable(*each);
    if (!changes.contains(variable.substr(0, variable.find('=')))) variables.push_back(std::move(variable));
  }
  for (const auto& [name, value] : changes) {
    if (value) variables.push_back(name + "=" + *value);
  }
  return variables;
}

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (auto& each : strings) pointers.push_back(each.data());
  pointers.push_back(nullptr);
  return pointers;
}

enum class Tie { Attached, OwnGroup, Detached };

// Uses fork, not posix_spawn, because only the child itself can take its guard lock.
pid_t spawn(const Command& command, const std::array<int, 3>& streams, Tie tie = Tie::Attached) {
  const auto program = find_program(command.arguments.front());
  if (!program) {
    throw Error("PROGRAM_MISSING", "Cannot find `" + command.arguments.front() + "` on the PATH.",
                "Install it, then run the command again.");
  }
  auto arguments = command.arguments;
  auto variables = build_environment(command.environment);
  const auto argv = null_terminated(arguments);
  const auto envp = null_terminated(variables);

  const pid_t child = fork();
  if (child < 0) throw Error::from_errno("start", program->string());
  if (child > 0) return child;
  if (tie == Tie::OwnGroup) setsid();
  if (tie == Tie::Detached && (setsid() < 0 || fork() != 0)) _exit(0);

  for (std::size_t stream = 0; stream < streams.size(); ++stream)
    dup2(streams[stream], static_cast<int>(stream));
  if (command.child_guard >= 0) {
    struct flock shared {};
    shared.l_type = F_RDLCK;
    fcntl(command.child_guard, F_SETFD, 0);
    fcntl(command.child_guard, F_SETLK, &shared);
  }
  std::signal(SIGPIPE, SIG_DFL);
  if (chdir(command.folder.c_str()) == 0) execve(program->c_str(), argv.data(), envp.data());
  _exit(127);
}

int exit_status(int status) { return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status); }

// Ends a process group when its owner is dropped, or dies in any way: a small process waits on a pipe that
// only we hold.
class GroupWatchdog {
 public:
  explicit GroupWatchdog(pid_t group) : line_(open_pipe()), watchdog_(fork()) {
    if (watchdog_ != 0) return;
    setsid();
    close(line_.writer.number());
    char nothing = 0;
    while (read(line_.reader.number(), &nothing, 1) > 0) {
    }
    kill(-group, SIGKILL);
    _exit(0);
  }
  GroupWatchdog(const GroupWatchdog&) = delete;
  GroupWatchdog& operator=(const GroupWatchdog&) = delete;
  ~GroupWatchdog() {
    line_.writer = {};
    if (watchdog_ > 0) waitpid(watchdog_, nullptr, 0);
  }

 private:
  Pipe line_;
  pid_t watchdog_;
};

void feed(Descriptor& input, std::string_view& rest) {
  const auto count = write(input.number(), rest.data(), rest.size());
  if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  if (rest.empty() || (count < 0 && errno != EAGAIN)) input = {};
}

}  // namespace

Finished run(const Command& command) {
  diagnose("run", join(command.arguments, " "));
  std::signal(SIGPIPE, SIG_IGN);  // a child may exit without reading its input
  // Another thread's child must not be forked between the making of a pipe and its marking as close-on-exec.
  static std::mutex spawning;
  std::unique_lock alone(spawning);
  Pipe in = open_pipe();
  Pipe out = open_pipe();
  Pipe err = open_pipe();
  const pid_t child = spawn(command, {in.reader.number(), out.writer.number(), err.writer.number()});
  alone.unlock();
  in.reader = {};
  out.writer = {};
  err.writer = {};
  fcntl(in.writer.number(), F_SETFL, O_NONBLOCK);

  Finished finished;
  std::string_view input = command.input;
  int status = 0;
  // A daemon that the child started may keep the pipes open for ever, so the child's exit ends the reading.
  // After it, a few more rounds empty the pipes.
  bool exited = false;
  for (int last_rounds = 32; (out.reader.is_open() || err.reader.is_open()) && last_rounds > 0;) {
    std::array<pollfd, 3> waits{{{in.writer.number(), POLLOUT, 0},
                                 {out.reader.number(), POLLIN, 0},
                                 {err.reader.number(), POLLIN, 0}}};
    poll(waits.data(), waits.size(), exited ? 0 : 20);
    if (waits[0].revents != 0) feed(in.writer, input);
    if (waits[1].revents != 0 && !out.reader.read_some(finished.out)) out.reader = {};
    if (waits[2].revents != 0 && !err.reader.read_some(finished.err)) err.reader = {};
    if (finished.err.size() > kept_error_bytes)
      finished.err.replace(0, finished.err.size() - kept_error_bytes, "...");
    exited = exited || waitpid(child, &status, WNOHANG) == child;
    if (exited) --last_rounds;
  }
  in.writer = {};
  if (!exited && waitpid(child, &status, 0) != child)
    throw Error::from_errno("wait for", command.arguments.front());
  finished.status = exit_status(status);
  diagnose("exit", std::to_string(finished.status));
  return finished;
}

std::optional<int> run_with_deadline(const Command& command, std::chrono::seconds limit,
                                     const std::function<void(std::string_view)>& on_output) {
  diagnose("run", join(command.arguments, " "));

  Pipe out = open_pipe();
  const pid_t child = spawn(
      command, {Descriptor::open("/dev/null", O_RDWR).number(), out.writer.number(), out.writer.number()},
      Tie::OwnGroup);
  out.writer = {};
  const GroupWatchdog watchdog(child);
  const auto pass_on = [&](int patience_ms) {
    pollfd wait{out.reader.number(), POLLIN, 0};
    std::string text;
    if (poll(&wait, 1, patience_ms) > 0 && !out.reader.read_some(text)) out.reader = {};
    if (!text.empty()) on_output(text);
    return !text.empty();
  };

  const auto deadline = std::chrono::steady_clock::now() + limit;
  int status = 0;
  bool exited = false;
  while (!exited && std::chrono::steady_clock::now() < deadline) {
    pass_on(out.reader.is_open() ? 20 : 1);
    exited = waitpid(child, &status, WNOHANG) == child;
  }
  kill(-child, SIGKILL);

  if (!exited) waitpid(child, nullptr, 0);
  for (int last_rounds = 32; last_rounds > 0 && pass_on(0);) --last_rounds;
  return exited ? std::optional(exit_status(status)) : std::nullopt;
}

void start_detached(const Command& command) {
  diagnose("detach", join(command.arguments, " "));
  const auto nothing = Descriptor::open("/dev/null", O_RDWR);
  waitpid(spawn(command, {nothing.number(), nothing.number(), nothing.number()}, Tie::Detached), nullptr, 0);
}

Conversation::Conversation(const Command& command) {
  std::signal(SIGPIPE, SIG_IGN);
  Pipe in = open_pipe();
  Pipe out = open_pipe();
  child_ = spawn(command,
                 {in.reader.number(), out.writer.number(), Descriptor::open("/dev/null", O_RDWR).number()});
  input_ = std::move(in.writer);
  output_ = std::move(out.reader);
}

Conversation::~Conversation() {
  input_ = {};
  output_ = {};
  waitpid(child_, nullptr, 0);
}

void Conversation::write_line(const std::string& line) {
  if (!input_.write_all(line + "\n")) throw Error::from_errno("write to", "a child process");
}

std::string Conversation::read_line() {
  while (unread_.find('\n') == std::string::npos) {
    if (!output_.read_some(unread_))
      throw Error("PROGRAM_FAILED", "A child process ended before it answered.", "Try again.");
  }
  auto line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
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
  return find_variable("USER").value_or(
      find_variable("LOGNAME").value_or("user " + std::to_string(getuid())));
}

fs::path own_executable() {
#ifdef __APPLE__
  std::array<char, PATH_MAX> path{};
  auto size = static_cast<uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  return fs::canonical(path.data());
#else
  return fs::canonical("/proc/self/exe");
#endif
}

}  // namespace control_room::sys
