#include <array>

#include <fmt/format.h>

#include "control_room/sys/text.hpp"
#include "handlers.hpp"
#include "manual.hpp"

namespace control_room::commands {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 17> chat_commands{{
    {"$control-room init", "Set up the project and its console"},
    {"$control-room join", "Give this thread a task"},
    {"$control-room exclude", "Keep this thread out of ControlRoom"},
    {"$control-room queue", "Show the queue (also: Queue status)"},
    {"$control-room help", "Show these commands"},
    {"Status", "Show this task"},
    {"Enqueue [after T0005]", "Wait for a turn, and start by itself"},
    {"Return to planning", "Leave the queue"},
    {"Run now", "Start at once in the shared checkout"},
    {"Run isolated now", "Start at once in a worktree"},
    {"Move first | to 3 | before T0005 | after T0005", "Change place in the queue"},
    {"Depends on T0005", "Wait until that task is done"},
    {"Remove dependency T0005", "Stop waiting for it"},
    {"Independent review", "Have a second agent read the change"},
    {"Approve [and pause]", "Commit and land the work"},
    {"Resume", "Go on with a paused or blocked task"},
    {"Cancel", "Stop the task, keeping its work"},
}};

std::string list_group(Group group, const char* heading) {
  std::string text = fmt::format("\n{}\n", heading);
  for (const auto& command : command_table()) {
    if (command.group == group)
      text += fmt::format("  {:<{}}{}\n", command.name, group == Group::Protocol ? 28 : 12, command.summary);
  }
  return text;
}

std::string overview(bool all) {
  auto text = std::string("control-room: ") + tagline +
              "\n"
              "\nFor example\n"
              "  control-room init\n"
              "  control-room add 'Audit log'\n"
              "  control-room enqueue T1\n"
              "  control-room approve T1 -m 'Record permission changes'\n";
  for (const auto& [group, heading] : chapters) {
    if (all || group != Group::Protocol) text += list_group(group, heading);
  }
  text += "\nIn a Codex chat\n";
  for (const auto& [words, meaning] : chat_commands) text += fmt::format("  {:<48}{}\n", words, meaning);
  return text + "\n`control-room help COMMAND` gives options and examples" +
         (all ? ".\n" : "; `help --all` lists every command.\n");
}

Json describe_states(const Command& command) {
  auto names = Json::array();
  for (const auto state : states_for(command)) names.push_back(name_of(state));
  return names;
}

Json describe_commands() {
  auto described = Json::array();
  for (const auto& command : command_table()) {
    if (command.group == Group::Internal) continue;
    auto options = Json::array();
    for (const auto& [name, value, help, required, repeats] : command.options)
      options.push_back({{"name", name},
                         {"value", text_or_null(value)},
                         {"help", help},
                         {"required", required},
                         {"repeats", repeats}});
    described.push_back({{"name", command.name},
                         {"summary", command.summary},
                         {"remote", is_remote(command)},
                         {"states", describe_states(command)},
                         {"options", std::move(options)}});
  }
  return described;
}

std::string explain(const Command& command) {
  auto text = fmt::format("{}.\n\nUsage: {}\n\n", command.summary, usage_of(command));
  for (const auto& option : with_common_options(command))
    text += fmt::format("  {:<28}  {}\n", spell(option), option.help);
  if (!command.examples.empty()) text += "\nExamples\n";
  for (const auto& example : command.examples) text += "  control-room " + example + "\n";
  return text;
}

}  // namespace

Json describe_chat_commands() {
  auto described = Json::array();
  for (const auto& [words, meaning] : chat_commands)
    described.push_back(fmt::format("{}: {}", words, meaning));
  return described;
}

Reply help(const Invocation& call) {
  if (call.has("--markdown")) return {{{"help", write_reference()}}};
  if (call.has("--man")) return {{{"help", write_man_page()}}};
  if (!call.has("COMMAND") && !call.has("--all")) return {{{"help", overview(false)}}};
  if (!call.has("COMMAND")) return {{{"commands", describe_commands()}, {"help", overview(true)}}};
  return {{{"help", explain(require_command(call.value("COMMAND")))}}};
}

Reply version(const Invocation& /*call*/) { return {{{"version", CONTROL_ROOM_VERSION}}}; }

}  // namespace control_room::commands
