#include "control_room/cli/run.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "control_room/engine/callers.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/git/repository.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/process.hpp"
#include "control_room/sys/text.hpp"
#include "heartbeat.hpp"
#include "parser.hpp"
#include "views.hpp"

namespace control_room::cli {
namespace {

using commands::View;

constexpr int refused = 1;
constexpr int bad_usage = 2;

bool print(std::FILE* stream, const std::string& text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

commands::Caller identify_caller() {
  const auto thread = sys::find_variable("CODEX_THREAD_ID").value_or("");
  // A subagent runs in its root's session, under a thread ID of its own.
  return {.thread = thread,
          .is_subagent = !thread.empty() && sys::find_variable("CODEX_SESSION_ID").value_or(thread) != thread,
          .channel = sys::find_variable(engine::channel_variable).value_or(""),
          .run_in = sys::find_variable(engine::project_variable)
                        .value_or(sys::find_variable(git::locked_variable).value_or("")),
          .run_for = sys::find_variable(engine::task_variable).value_or("")};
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

const commands::Command& require_command(std::string name) {
  if (name == "--help" || name == "-h") name = "help";
  if (name == "--version") name = "version";
  if (!name.starts_with('-')) return commands::require_command(name);
  throw Error(usage_error_code, "The command must come first, before any option.",
              "`control-room help` lists the commands.");
}

// One command line, from its words to its exit status.
class Run {
 public:
  explicit Run(const FrontEnds& front_ends) : front_ends_(front_ends) {}

  int perform(const std::vector<std::string>& words) {
    commands::Reply reply;
    try {
      read(words);
      reply = execute();
    } catch (const Error& failure) {
      reply.failure = failure;
      // Words that could not be parsed may still have asked for JSON.
      json_ = json_ || (failure.code() == usage_error_code &&
                        std::find(words.begin(), words.end(), "--json") != words.end());
    }
    heartbeat_.reset();
    if (!print(stdout, describe(reply)) && !reply.failure)
      reply.failure = Error::from_errno("write", "the output");
    if (!reply.failure) return 0;

    tell("error: " + std::string(sys::trim(reply.failure->what() + ("\n" + reply.failure->hint()))) + "\n");
    return reply.failure->code() == usage_error_code ? bad_usage : refused;
  }

 private:
  void read(const std::vector<std::string>& words) {
    command_ = require_command(words.front());
    json_ = command_.view == View::Json;
    parse(command_, {words.begin() + 1, words.end()}, call_);
    if (call_.has("--help")) {
      call_.values = {{"COMMAND", std::string(command_.name)}};
      command_ = require_command("help");
    }
    json_ = call_.caller.reads_json = command_.view == View::Json || call_.has("--json");
  }

  commands::Reply execute() {
    if (call_.has("--verbose")) sys::enable_diagnostics();
    call_.narrate = [this](const std::string& line) { tell(line + "\n"); };
    call_.emit = [this](const Json& body) {
      const bool redraws = call_.has("--watch") && !json_ && describe_screen().terminal &&
                           sys::find_variable("TERM") != "dumb";
      if (print(stdout, redraws ? as_screenful(describe({body})) : describe({body}))) return;
      if (errno == EPIPE) std::_Exit(128 + SIGPIPE);  // as any filter ends when its reader has had enough
      throw Error::from_errno("write", "the output");
    };
    if (isatty(STDERR_FILENO) != 0)
      call_.progress = [this](const std::string& text) { tell(sys::without_styling(text)); };

    const bool goes_on = !command_.handler || call_.has("--watch") || call_.has("--follow");
    if (call_.progress && !goes_on) heartbeat_.emplace(std::string(command_.name));
    if (!command_.handler) {
      command_.handler = front_ends_.at(command_.name);
      sys::own_executable();  // while the file is still the one that was started
    }
    return commands::execute(command_, call_);
  }

  void tell(const std::string& text) {
    if (heartbeat_) heartbeat_->postpone();
    print(stderr, sys::printable(text, sys::Layout::Lines));
  }

  [[nodiscard]] std::string describe(const commands::Reply& reply) const {
    if (json_ && reply.failure) {
      auto body = reply.body;
      body["error"] = engine::describe_error(*reply.failure);
      return to_text(body) + "\n";
    }
    return reply.body.is_null() ? "" : render(json_ ? View::Json : command_.view, reply, describe_screen());
  }

  const FrontEnds& front_ends_;
  commands::Command command_;
  commands::Invocation call_{.caller = identify_caller()};
  bool json_ = false;
  std::optional<Heartbeat> heartbeat_;
};

}  // namespace

std::string plain_text(const commands::Command& command, const commands::Reply& reply) {
  return reply.body.is_null() ? "" : render(command.view, reply, {});
}

int run(std::vector<std::string> arguments, const FrontEnds& front_ends) {
  if (arguments.empty()) arguments.emplace_back("help");
  return Run(front_ends).perform(arguments);
}

}  // namespace control_room::cli
