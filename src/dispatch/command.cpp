#include "control_room/dispatch/command.hpp"

#include "control_room/dispatch/authority.hpp"
#include "control_room/sys/suggestion.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {

std::vector<Option> Command::all_options() const {
  auto all = options;
  all.insert(all.end(), common_options.begin(), common_options.end());
  return all;
}

const Command& require_command(std::string_view name) {
  if (const auto* command = find_command(name)) return *command;
  // What people bring from Git and the shell.
  static const std::map<std::string_view, std::string_view> habits{
      {"merge", "approve"}, {"commit", "approve"}, {"land", "approve"}, {"list", "queue"},
      {"ls", "queue"},      {"new", "add"},        {"start", "run"},    {"stop", "cancel"},
      {"rm", "cancel"},     {"rebase", "sync"},    {"show", "status"}};
  std::vector<std::string_view> known;
  for (const auto& command : command_table()) {
    if (command.group != Group::Internal) known.push_back(command.name);
  }
  throw Error(ErrorCode::Usage, "There is no command '" + sys::echo(name) + "'.",
              sys::suggest(habits.contains(name) ? habits.at(name) : name, known) +
                  "`control-room help` lists the commands.");
}

std::vector<std::string_view> list_allow_listed_commands() {
  std::vector<std::string_view> names;
  for (const auto& command : command_table()) {
    if (command.permission.allow_listed && command.group != Group::Internal) names.push_back(command.name);
  }
  return names;
}

Reply execute(const Command& command, const Invocation& call) {
  try {
    if (auto refusal = authorize(command, call)) return {.failure = std::move(refusal)};
    return command.run(call);
  } catch (const std::exception& failure) {
    return {.failure = Error::from(failure)};
  }
}

Reply execute_in(const Project& project, const Command& command, Invocation call) {
  call.values[std::string(project_root_option.name)] = project.root().string();
  if (call.caller.thread.empty())
    call.values[std::string(state_root_option.name)] = project.location().state_root.string();
  return execute(command, call);
}

}  // namespace control_room
