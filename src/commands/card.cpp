// `card` is an event, except that with no options it only shows the card.
#include "control_room/commands/event_commands.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/views/task_text.hpp"
#include "event_options.hpp"

namespace control_room::card_command {
namespace {

struct Shown {
  TaskView task;
  Card card;
};

void to_json(Json& json, const Shown& shown) { json = {{"task", shown.task}, {"card", shown.card}}; }

void show(Page& page, const Shown& shown) {
  if (shown.card.empty()) page.line(shown.task.id.text() + " has no card.");
  page.table(card_rows(shown.card));
}

}  // namespace

Command define() {
  auto command = everyday_command(EventKind::Card);
  command.run = [request = command.run](const Invocation& call) {
    if (!read_card_fields(call).empty()) return request(call);
    auto project = open_project(call, Access::Read);
    const auto task = require_task(project, call);
    return reply_with(Shown{view_task(project, task), project.load_notes(task.id).card});
  };
  return command;
}

}  // namespace control_room::card_command
