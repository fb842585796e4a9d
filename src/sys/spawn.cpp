#include "control_room/sys/spawn.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <mutex>

#include "control_room/sys/error.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/text.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it nowhere

namespace control_room::sys {
namespace {

// Returns the reading end, then the writing end.
std::pair<Descriptor, Descriptor> open_pipe() {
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

// It allocates nothing, since it runs between fork and exec.
bool write_own_id(int descriptor) {
  std::array<char, 16> line{};
  char* end = std::to_chars(line.data(), &line.back(), getpid()).ptr;
  *end++ = '\n';
  return write(descriptor, line.data(), static_cast<std::size_t>(end - line.data())) > 0;
}

// The child's side. It may share our memory, so it changes none.
[[noreturn, gnu::noinline]] void become(const Command& command, const std::array<int, 3>& streams, Tie tie,
                                        int pid_pipe, const char* program, char* const* argv,
                                        char* const* envp) {
  if (tie == Tie::OwnGroup) setsid();
  if (tie == Tie::Detached && (setsid() < 0 || fork() != 0)) _exit(0);
  if (pid_pipe >= 0 && !write_own_id(pid_pipe)) _exit(127);
  for (std::size_t stream = 0; stream < streams.size(); ++stream)
    dup2(streams[stream], static_cast<int>(stream));
  if (command.child_guard >= 0) {
    struct flock shared {};
    shared.l_type = F_RDLCK;
    fcntl(command.child_guard, F_SETFD, 0);
    fcntl(command.child_guard, F_SETLK, &shared);
  }
  std::signal(SIGPIPE, SIG_DFL);
  if (chdir(command.folder.c_str()) == 0) execve(program, argv, envp);
  _exit(127);
}

// Uses fork, not posix_spawn, because only the child itself can take its guard lock.
// NOLINTBEGIN(clang-analyzer-*fork): `become` only makes system calls
pid_t fork_and_run(const Command& command, const std::array<int, 3>& streams, Tie tie, int pid_pipe) {
  const auto program = find_program(command.arguments.front());
  if (!program) {
    throw Error(ErrorCode::ProgramMissing, "Cannot find `" + command.arguments.front() + "` on the PATH.",
                "Install it, then run the command again.");
  }
  auto arguments = command.arguments;
  auto variables = build_environment(command.environment);
  const auto argv = null_terminated(arguments);
  const auto envp = null_terminated(variables);

#ifdef __linux__
  // Copying our address space would cost nearly as much as a short run of Git.
  const pid_t child = tie == Tie::Detached ? fork() : vfork();
#else
  const pid_t child = fork();
#endif
  if (child < 0) throw Error::from_errno("start", program->string());
  if (child > 0) return child;

  become(command, streams, tie, pid_pipe, program->c_str(), argv.data(), envp.data());
}
// NOLINTEND(clang-analyzer-*fork)

// Writes what the pipe has room for. Nothing remains if the child has stopped reading.
std::string_view feed(const Descriptor& input, std::string_view rest) {
  const auto count = write(input.number(), rest.data(), rest.size());
  if (count >= 0) return rest.substr(static_cast<std::size_t>(count));
  return errno == EAGAIN ? rest : std::string_view();
}

}  // namespace

Spawned spawn(const Command& command, Tie tie, Streams streams, int pid_pipe) {
  diagnose("run", join(command.arguments, " "));
  std::signal(SIGPIPE, SIG_IGN);  // a child may exit without reading its input

  // Another thread's child must not be forked between the making of a pipe and its marking as close-on-exec.
  static std::mutex spawning;
  const std::scoped_lock alone(spawning);
  if (streams == Streams::None) {
    const auto nothing = Descriptor::open("/dev/null", O_RDWR);
    return {fork_and_run(command, {nothing.number(), nothing.number(), nothing.number()}, tie, pid_pipe)};
  }
  auto [its_input, input] = open_pipe();
  auto [output, its_output] = open_pipe();
  auto [errors, its_errors] = streams == Streams::Apart ? open_pipe() : std::pair<Descriptor, Descriptor>();
  fcntl(input.number(), F_SETFL, O_NONBLOCK);
  const int error_stream = (its_errors.is_open() ? its_errors : its_output).number();
  return {fork_and_run(command, {its_input.number(), its_output.number(), error_stream}, tie, pid_pipe),
          std::move(input), std::move(output), std::move(errors)};
}

int exit_status(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

bool exchange(Spawned& child, std::string_view& unwritten, std::string& out, std::string& err,
              std::chrono::milliseconds patience) {
  std::array<pollfd, 3> waits{{{unwritten.empty() ? -1 : child.input.number(), POLLOUT, 0},
                               {child.output.number(), POLLIN, 0},
                               {child.errors.number(), POLLIN, 0}}};
  poll(waits.data(), waits.size(), static_cast<int>(patience.count()));
  if (waits[0].revents != 0) unwritten = feed(child.input, unwritten);
  if (waits[1].revents != 0 && !child.output.read_some(out)) child.output = {};
  if (waits[2].revents != 0 && !child.errors.read_some(err)) child.errors = {};
  return waits[1].revents != 0 || waits[2].revents != 0;
}

}  // namespace control_room::sys
