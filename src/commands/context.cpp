#include "control_room/knowledge/context.hpp"

#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::context_command {
namespace {

constexpr Option max_bytes{"--max-bytes", "N", "Its greatest length; 8000 by default"};

struct Shown {
  std::optional<TaskId> task;
  Context context;
};

void to_json(Json& json, const Shown& shown) {
  json = {{"taskId", shown.task}, {"dropped", shown.context.dropped}, {"context", shown.context.text}};
}

void show(Page& page, const Shown& shown) { page.exact_line(shown.context.text); }

Reply run(const Invocation& call) {
  const auto most =
      static_cast<std::size_t>(call.number(max_bytes, smallest_context).value_or(usual_context_bytes));
  auto project = open_project(call, Access::Read);
  const auto moment = project.begin_reading();
  const auto task = find_task(project, call);
  return reply_with(Shown{task ? std::optional(task->id) : std::nullopt, build_context(project, task, most)});
}

}  // namespace

Command define() {
  return {.name = "context",
          .group = Group::Knowledge,
          .permission = for_readers,
          .summary = "Print what a fresh agent needs to take over",
          .examples = {"context T3 --max-bytes 4000"},
          .options = {task_argument, task_option, max_bytes},
          .run = run};
}

}  // namespace control_room::context_command
