#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::path_command {
namespace {

struct Workspace {
  TaskId task;
  std::string path;
};

void to_json(Json& json, const Workspace& workspace) {
  json = {{"taskId", workspace.task}, {"path", workspace.path}};
}

void show(Page& page, const Workspace& workspace) { page.exact_line(workspace.path); }

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto task = require_task_with_workspace(project, call);
  return reply_with(Workspace{task.id, project.workspace_of(task).string()});
}

}  // namespace

Command define() {
  return {.name = "path",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "Print the folder that a task works in",
          .examples = {"path T3"},
          .options = {task_argument, task_option},
          .run = run,
          .completes_task = &Task::has_workspace};
}

}  // namespace control_room::path_command
