#include "control_room/cli/run.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "control_room/engine/reports.hpp"
#include "control_room/engine/runs.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/sys/process.hpp"
#include "control_room/sys/text.hpp"
#include "parser.hpp"
#include "views.hpp"

namespace control_room::cli {
namespace {

using commands::View;

constexpr const char* clear_screen = "\x1b[H\x1b[2J";
constexpr int refused = 1;
constexpr int bad_usage = 2;

bool print(std::FILE* stream, const std::string& text) {
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

void narrate(const std::string& line) { print(stderr, sys::printable(line, sys::Layout::Lines) + "\n"); }

commands::Caller identify_caller() {
  const auto thread = sys::find_variable("CODEX_THREAD_ID").value_or("");
  // A subagent runs in its root's session, under a thread ID of its own.
  return {.thread = thread,
          .is_subagent = !thread.empty() && sys::find_variable("CODEX_SESSION_ID").value_or(thread) != thread,
          .channel = sys::find_variable(engine::channel_variable).value_or(""),
          .run_in = sys::find_variable(engine::project_variable).value_or(""),
          .run_for = sys::find_variable(engine::task_variable).value_or("")};
}

Screen describe_screen() {
  const bool terminal = isatty(STDOUT_FILENO) != 0;
  return {terminal, terminal && !sys::find_variable("NO_COLOR") && sys::find_variable("TERM") != "dumb"};
}

const commands::Command& require_command(std::string name) {
  if (name == "--help" || name == "-h") name = "help";
  if (name == "--version") name = "version";
  if (const auto* command = commands::find_command(name)) return *command;
  throw Error(usage_error_code,
              name.starts_with('-') ? "The command must come first, before any option."
                                    : "There is no command '" + sys::printable(name.substr(0, 80)) + "'.",
              "`control-room help` lists the commands.");
}

}  // namespace

std::string plain_text(const commands::Command& command, const commands::Reply& reply) {
  return reply.body.is_null() ? "" : render(command.view, reply, {});
}

int run(std::vector<std::string> arguments, const std::map<std::string_view, commands::Handler>& front_ends) {
  if (arguments.empty()) arguments.emplace_back("help");
  bool json = false;
  const commands::Command* command = nullptr;
  commands::Reply reply;
  try {
    command = &require_command(arguments.front());

    commands::Invocation call{.caller = identify_caller(), .narrate = narrate};
    if (isatty(STDERR_FILENO) != 0)
      call.progress = [](const std::string& text) {
        print(stderr, sys::printable(text, sys::Layout::Lines));
      };
    parse(*command, {arguments.begin() + 1, arguments.end()}, call);
    if (call.has("--help")) {
      call.values = {{"COMMAND", std::string(command->name)}};
      command = &require_command("help");
    }
    json = call.has("--json");
    if (call.has("--verbose")) sys::enable_diagnostics();
    call.emit = [&](const Json& body) {
      const bool redraws = call.has("--watch") && !json && describe_screen().terminal;
      const auto text = json ? to_text(body) + "\n" : render(command->view, {body}, describe_screen());
      if (!print(stdout, (redraws ? clear_screen : "") + text))
        throw Error::from_errno("write", "the output");
    };
    auto runnable = *command;
    if (!runnable.handler) runnable.handler = front_ends.at(command->name);
    reply = commands::execute(runnable, call);
  } catch (const Error& failure) {
    reply.failure = failure;
    // Words that could not be parsed may still have asked for JSON.
    json = json || (failure.code() == usage_error_code &&
                    std::find(arguments.begin(), arguments.end(), "--json") != arguments.end());
  }

  if (reply.body.is_null() && !reply.failure) return 0;  // it has emitted all that it had

  std::string output;
  if (json || (command != nullptr && command->view == View::Json)) {
    if (reply.failure) reply.body["error"] = engine::describe_error(*reply.failure);
    output = to_text(reply.body);
    output += "\n";
  } else if (command != nullptr && !reply.body.is_null()) {
    output = render(command->view, reply, describe_screen());
  }
  if (!print(stdout, output) && !reply.failure) reply.failure = Error::from_errno("write", "the output");
  if (!reply.failure) return 0;
  narrate("error: " + std::string(sys::trim(reply.failure->what() + ("\n" + reply.failure->hint()))));
  return reply.failure->code() == usage_error_code ? bad_usage : refused;
}

}  // namespace control_room::cli
