// Each shell's script only asks `control-room complete`, so it never goes out of date.
#include "control_room/dispatch/command.hpp"
#include "control_room/project/embedded.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::completion_command {
namespace {

constexpr Option shell{"SHELL", "bash|zsh|fish", "bash, zsh or fish", true};

struct Script {
  std::string text;
};

void to_json(Json& json, const Script& script) { json["script"] = script.text; }

void show(Page& page, const Script& script) { page.exact_line(script.text); }

Reply run(const Invocation& call) {
  const auto chosen = require_choice("The shell", shell.value, call.value(shell));
  return reply_with(Script{std::string(embedded_text("completions/control-room." + chosen))});
}

}  // namespace

Command define() {
  return {.name = "completion",
          .group = Group::Project,
          .permission = for_readers,
          .summary = "Print a shell's completion script, for its start-up file to evaluate",
          .examples = {"completion zsh"},
          .options = {shell},
          .run = run};
}

}  // namespace control_room::completion_command
