// Every command, in the order in which help lists them. NAME stands for `NAME_command::define`, which is in
// commands/NAME.cpp or in the folder of its front end. The events' commands follow from the event table.
#include <algorithm>
#include <iterator>

#include "control_room/commands/event_commands.hpp"

// clang-format off
#define CONTROL_ROOM_COMMANDS(COMMAND) \
  COMMAND(queue) COMMAND(inbox) COMMAND(status) COMMAND(diff) COMMAND(log) COMMAND(telemetry) \
  COMMAND(projects) COMMAND(path) COMMAND(brief) COMMAND(titles) \
  COMMAND(add) COMMAND(join) COMMAND(import) COMMAND(check) COMMAND(overlaps) \
  COMMAND(serve) COMMAND(work) COMMAND(permit) COMMAND(schedule) COMMAND(notify) COMMAND(telegram) \
  COMMAND(context) COMMAND(remember) COMMAND(forget) COMMAND(docs) \
  COMMAND(init) COMMAND(install) COMMAND(uninstall) COMMAND(doctor) COMMAND(clean) COMMAND(config) \
  COMMAND(help) COMMAND(completion) COMMAND(version) \
  COMMAND(settle) COMMAND(register) COMMAND(exclude) COMMAND(review_packet) COMMAND(install_routing) \
  COMMAND(process) COMMAND(activate_next) COMMAND(commit_approved) COMMAND(recover_commit) \
  COMMAND(hook) COMMAND(deliver) COMMAND(run_agent) COMMAND(check_tree) COMMAND(complete)

// Those events whose everyday command does more than their row says.
#define CONTROL_ROOM_CUSTOMIZED_EVENTS(COMMAND) COMMAND(review) COMMAND(approve) COMMAND(leave) COMMAND(card)

#define DECLARE(name) namespace name##_command { Command define(); }
#define DEFINE(name) name##_command::define(),
#define FIND(name) if (identifier == #name) return &defined_once<name##_command::define>();
// clang-format on

namespace control_room {

CONTROL_ROOM_COMMANDS(DECLARE)
CONTROL_ROOM_CUSTOMIZED_EVENTS(DECLARE)

template <Command (*define)()>
const Command& defined_once() {
  static const auto command = define();
  return command;
}

// Codex runs `hook` for each of a model's tool calls, so the whole table is built only where it is needed.
const Command* find_command(std::string_view name) {
  std::string identifier(name.find('_') == std::string_view::npos ? name : "");
  std::replace(identifier.begin(), identifier.end(), '-', '_');
  CONTROL_ROOM_COMMANDS(FIND)

  const auto& table = command_table();
  const auto found =
      std::find_if(table.begin(), table.end(), [&](const Command& each) { return each.name == name; });
  return found == table.end() ? nullptr : &*found;
}

const std::vector<Command>& command_table() {
  static const auto table = [] {
    std::array own{CONTROL_ROOM_COMMANDS(DEFINE)};
    auto all = event_commands({CONTROL_ROOM_CUSTOMIZED_EVENTS(DEFINE)});
    all.insert(all.begin(), std::move_iterator(own.begin()), std::move_iterator(own.end()));
    return all;
  }();
  return table;
}

}  // namespace control_room
