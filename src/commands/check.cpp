#include "control_room/checks/check_task.hpp"
#include "control_room/dispatch/authority.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/views/review_text.hpp"

namespace control_room::check_command {
namespace {

struct Checked {
  TaskId task;
  CheckRun run;
  bool passed = false;
};

void to_json(Json& json, const Checked& checked) {
  json = {{"taskId", checked.task},
          {"revision", checked.run.revision},
          {"tree", or_null(checked.run.tree)},
          {"passed", checked.passed},
          {"checks", checked.run.results}};
}

void show(Page& page, const Checked& checked) { show_checks(page, checked.run.results); }

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  const auto task = require_task(project, call);
  const auto& caller = call.caller;
  if (!caller.agent_task.empty() && is_automatic(project, caller) && caller.agent_task != task.id.text())
    throw Error(ErrorCode::NotPermitted, "An unattended agent can only check its own task.",
                "Leave the task out.");
  const auto report = check_task(project, task.id, call.progress);
  return reply_with(Checked{task.id, report.run, !report.failure}, report.failure);
}

}  // namespace

Command define() {
  return {.name = "check",
          .group = Group::Work,
          // Checks run outside Codex's sandbox, so it asks the user first.
          .permission = {.thread = true, .remote = true, .script = true, .agent = true},
          .summary = "Run the project's checks on what a task would land",
          .examples = {"check T3"},
          .options = {task_argument, task_option},
          .run = run,
          .completes_task = &Task::is_editable};
}

}  // namespace control_room::check_command
