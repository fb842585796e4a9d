#include "control_room/cli/run.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "control_room/project/callers.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/text.hpp"
#include "heartbeat.hpp"
#include "parser.hpp"

namespace control_room::cli {
namespace {

constexpr int refused = 1;
constexpr int bad_usage = 2;

bool print(std::FILE* stream, const std::string& text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

Caller identify_caller() {
  const auto thread = sys::find_variable("CODEX_THREAD_ID").value_or("");
  // A subagent runs in its root's session, under a thread ID of its own.
  return {.thread = thread,
          .is_subagent = !thread.empty() && sys::find_variable("CODEX_SESSION_ID").value_or(thread) != thread,
          .channel = sys::find_variable(channel_variable).value_or(""),
          .parent_project = sys::find_variable(project_variable)
                                .value_or(sys::find_variable(git::locked_variable).value_or("")),
          .agent_task = sys::find_variable(task_variable).value_or("")};
}

Screen describe_screen() {
  const bool terminal = isatty(STDOUT_FILENO) != 0;
  return {terminal, terminal && !sys::find_variable("NO_COLOR") && sys::find_variable("TERM") != "dumb"};
}

// Replaces what the terminal shows. The head of a long text is what matters, so it must not scroll away.
std::string as_screenful(const std::string& text) {
  winsize window{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
  const auto lines = sys::split(text, '\n');
  const bool fits = window.ws_row < 3 || lines.size() < window.ws_row;
  const std::size_t shown = fits ? lines.size() : window.ws_row - 2U;
  std::string screenful = "\x1b[H\x1b[2J";
  for (std::size_t at = 0; at < shown; ++at) screenful.append(lines[at]) += '\n';
  return fits ? screenful : screenful + "and " + std::to_string(lines.size() - shown) + " more\n";
}

const Command& read_command(std::string name) {
  if (name == "--help" || name == "-h") name = "help";
  if (name == "--version") name = "version";
  if (!name.starts_with('-')) return require_command(name);
  throw Error(ErrorCode::Usage, "The command must come first, before any option.",
              "`control-room help` lists the commands.");
}

// One command line, from its words to its exit status.
class Run {
 public:
  int perform(const std::vector<std::string>& words) {
    Reply reply;
    try {
      read(words);
      reply = run_command();
    } catch (const Error& failure) {
      reply.failure = failure;
      // Words that could not be parsed may still have asked for JSON.
      json_ = json_ || (failure.code() == ErrorCode::Usage &&
                        std::find(words.begin(), words.end(), "--json") != words.end());
    }
    heartbeat_.reset();
    try {
      if (!print(stdout, describe(reply))) throw Error::from_errno("write", "the output");
    } catch (const std::exception& failure) {
      if (!reply.failure) reply.failure = Error::from(failure);
    }
    if (!reply.failure) return 0;

    tell("error: " + std::string(sys::trim(reply.failure->what() + ("\n" + reply.failure->hint()))) + "\n");
    return reply.failure->category() == ErrorCategory::Usage ? bad_usage : refused;
  }

 private:
  void read(const std::vector<std::string>& words) {
    command_ = &read_command(words.front());
    json_ = command_->group == Group::Protocol;
    if (parse(*command_, {words.begin() + 1, words.end()}, call_) == Parsed::AsksForHelp) {
      const auto& help = read_command("--help");
      call_.values = {{std::string(help.options.front().name), std::string(command_->name)}};
      command_ = &help;
    }
    json_ = call_.caller.reads_json = command_->group == Group::Protocol || call_.has(json_option);
  }

  bool confirm(const std::string& question) {
    heartbeat_.reset();
    tell(question + " [y/N] ");
    std::array<char, 16> line{};
    const auto answer = std::fgets(line.data(), line.size(), stdin) == nullptr
                            ? ""
                            : sys::ascii_lower(sys::trim(line.data()));
    if (isatty(STDIN_FILENO) == 0) tell("\n");
    return answer == "y" || answer == "yes";
  }

  Reply run_command() {
    if (call_.has(verbose_option)) sys::enable_diagnostics();
    call_.narrate = [this](const std::string& line) { tell(line + "\n"); };
    if (!json_) call_.confirm = [this](const std::string& question) { return confirm(question); };
    call_.emit = [this](const Reply& reply) { emit(reply); };
    if (isatty(STDERR_FILENO) != 0)
      call_.progress = [this](const std::string& text) { tell(sys::without_styling(text)); };

    const auto streams = [&](const Option& option) { return option.streams && call_.has(option); };
    const bool goes_on = command_->runs_until_stopped ||
                         std::any_of(command_->options.begin(), command_->options.end(), streams);
    if (call_.progress && !goes_on) heartbeat_.emplace(std::string(command_->name));
    if (goes_on) sys::own_executable();  // while the file is still the one that was started
    return execute(*command_, call_);
  }

  void emit(const Reply& reply) {
    const bool redraws =
        reply.replaces_last && !json_ && describe_screen().terminal && sys::find_variable("TERM") != "dumb";
    if (print(stdout, redraws ? as_screenful(describe(reply)) : describe(reply))) return;
    if (errno == EPIPE) std::_Exit(128 + SIGPIPE);  // as any filter ends when its reader has had enough
    throw Error::from_errno("write", "the output");
  }

  void tell(const std::string& text) {
    if (heartbeat_) heartbeat_->postpone();
    print(stderr, sys::printable(text, sys::Layout::Lines));
  }

  [[nodiscard]] std::string describe(const Reply& reply) const {
    return json_ ? as_json(reply) : as_text(reply, describe_screen());
  }

  const Command* command_ = nullptr;
  Invocation call_{.caller = identify_caller()};
  bool json_ = false;
  std::optional<Heartbeat> heartbeat_;
};

}  // namespace

int run(std::vector<std::string> arguments) {
  if (arguments.empty()) arguments.emplace_back("help");
  return Run().perform(arguments);
}

}  // namespace control_room::cli
