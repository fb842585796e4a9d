#include "support/victim.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "control_room/sys/identifiers.hpp"

namespace control_room::test {
namespace {

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers(words.size() + 1, nullptr);
  for (std::size_t at = 0; at < words.size(); ++at) pointers[at] = words[at].data();
  return pointers;
}

pid_t start(sys::Command command, const fs::path& output) {
  Words variables;
  for (const char* inherited : {"PATH", "TMPDIR"})
    command.environment.emplace(inherited, sys::find_variable(inherited));
  for (const auto& [name, value] : command.environment) {
    if (value) variables.push_back(name + "=" + *value);
  }
  const auto arguments = pointers_to(command.arguments);
  const auto environment = pointers_to(variables);

  const pid_t id = fork();
  if (id == 0) {
    setpgid(0, 0);
    std::signal(SIGINT, SIG_DFL);  // a shell ignores it in what it runs in the background
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), 0);
    for (const int stream : {1, 2})
      dup2(open(output.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600), stream);
    if (chdir(command.folder.c_str()) == 0) execve(arguments.front(), arguments.data(), environment.data());
    _exit(127);
  }
  REQUIRE(id > 0);
  setpgid(id, id);  // on both sides, since either may run first
  return id;
}

Words with_program(Words words) {
  words.insert(words.begin(), CONTROL_ROOM_BINARY);
  return words;
}

}  // namespace

Victim::Victim(const Sandbox& box, Words words)
    : output_(box.root / ("output-" + sys::random_hex(4))),
      id_(start(box.command(with_program(std::move(words))), output_)) {}

Victim::~Victim() {
  ::kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Victim::kill(Blow blow, int signal) const {
  ::kill(blow == Blow::Group ? -id_ : id_, signal);
  return wait() == 128 + signal;
}

// The process stays unreaped, so that its ID cannot pass to a stranger before the destructor uses it.
int Victim::wait() const {
  siginfo_t ending{};
  REQUIRE(waitid(P_PID, static_cast<id_t>(id_), &ending, WEXITED | WNOWAIT) == 0);
  return ending.si_status + (ending.si_code == CLD_EXITED ? 0 : 128);
}

}  // namespace control_room::test
