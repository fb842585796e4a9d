#include "control_room/dispatch/manual.hpp"
#include "control_room/domain/event_table.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/format.hpp"

namespace control_room::help_command {
namespace {

constexpr Option topic{
    .name = "COMMAND", .value = "COMMAND", .help = "The command to explain", .takes = Takes::Command};
constexpr Option all{"--all", "", "Also list the protocol commands"};
constexpr Option markdown{"--markdown", "", "Print the whole reference, in Markdown"};
constexpr Option man{"--man", "", "Print the man page's source"};

std::string list_group(Group group, const char* heading) {
  std::string text = sys::format("\n{}\n", heading);
  for (const auto& command : command_table()) {
    if (command.group == group)
      text += sys::format("  {:<{}}{}\n", command.name, group == Group::Protocol ? 28 : 12, command.summary);
  }
  return text;
}

std::string list_chat_commands() {
  std::string text = "In a Codex chat\n";
  for (const auto& [words, meaning] : chat_commands) text += sys::format("  {:<48}{}\n", words, meaning);
  return text;
}

std::string overview(bool with_protocol) {
  auto text = std::string("control-room: ") + tagline +
              "\n"
              "\nFor example\n"
              "  control-room init\n"
              "  control-room add 'Audit log'\n"
              "  control-room enqueue T1\n"
              "  control-room approve T1 -m 'Record permission changes'\n";
  for (const auto& [group, heading] : chapters) {
    if (with_protocol || group != Group::Protocol) text += list_group(group, heading);
  }
  return text + "\n" + list_chat_commands() + "\n`control-room help COMMAND` gives options and examples" +
         (with_protocol ? ".\n" : "; `help --all` lists every command.\n");
}

std::string explain(const Command& command) {
  auto text = sys::format("{}.\n\nUsage: {}\n\n", command.summary, usage_of(command));
  for (const auto& option : command.all_options())
    text += sys::format("  {:<28}  {}\n", spell(option), option.help);
  if (!command.examples.empty()) text += "\nExamples\n";
  for (const auto example : command.examples) text += sys::format("  control-room {}\n", example);
  return text;
}

Json command_json(const Command& command) {
  std::set<TaskState> states;
  for (const auto kind : command.events) {
    states.insert(spec_of(kind).states.begin(), spec_of(kind).states.end());
    states.insert(spec_of(kind).repeat_states.begin(), spec_of(kind).repeat_states.end());
  }
  Json json{{"name", command.name},
            {"summary", command.summary},
            {"remote", command.is_remote()},
            {"states", states},
            {"options", Json::array()}};
  for (const auto& option : command.options) {
    json["options"].push_back({{"name", option.name},
                               {"value", or_null(option.value)},
                               {"help", option.help},
                               {"required", option.required},
                               {"repeats", option.repeats}});
  }
  return json;
}

struct Help {
  std::string text;
  bool lists_commands = false;
};

void to_json(Json& json, const Help& help) {
  for (const auto& command : command_table()) {
    if (help.lists_commands && command.group != Group::Internal)
      json["commands"].push_back(command_json(command));
  }
  json["help"] = help.text;
}

void show(Page& page, const Help& help) {
  page.exact_line(page.is_chat() ? list_chat_commands() : help.text);
}

Reply run(const Invocation& call) {
  if (call.has(markdown)) return reply_with(Help{write_reference()});
  if (call.has(man)) return reply_with(Help{write_man_page()});
  if (call.has(topic)) return reply_with(Help{explain(require_command(call.value(topic)))});
  return reply_with(Help{overview(call.has(all)), call.has(all)});
}

}  // namespace

Command define() {
  return {.name = "help",
          .group = Group::Project,
          .permission = for_everyone,
          .summary = "Explain the commands, or one",
          .examples = {"help approve", "help --all"},
          .options = {topic, all, markdown, man},
          .run = run};
}

}  // namespace control_room::help_command
