#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/views/task_text.hpp"

namespace control_room::brief_command {
namespace {

struct Shown {
  Brief brief;
};

void to_json(Json& json, const Shown& shown) { json = shown.brief; }

void show(Page& page, const Shown& shown) {
  const auto& brief = shown.brief;
  std::vector<Row> rows;
  add_labeled(rows, "Workspace", brief.workspace);
  add_labeled(rows, "Branch", worker_branch(brief.task.id).name + ", from " + brief.base.name);
  page.line(brief.task.id.text() + " " + brief.task.name, Colour::Bold);
  page.table(rows);
  page.table(card_rows(brief.packet.notes.card));
  page.line(brief.instruction);
}

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto task = require_task(project, call);
  if (!task.is_at_work()) throw wrong_state(task, "so it has no brief");
  return reply_with(Shown{write_brief(project, task)});
}

}  // namespace

Command define() {
  return {.name = "brief",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "Show a running task's brief",
          .examples = {"brief T3"},
          .options = {task_argument, task_option},
          .run = run,
          .completes_task = &Task::is_at_work};
}

}  // namespace control_room::brief_command
