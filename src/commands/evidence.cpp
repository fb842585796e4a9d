// Commands that say whether work is fit to land.
#include "authority.hpp"
#include "context.hpp"
#include "control_room/engine/check_task.hpp"
#include "control_room/engine/overlaps.hpp"
#include "handlers.hpp"

namespace control_room::commands {

Reply check(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  const auto task = require_task(project, call);
  if (!call.caller.run_for.empty() && is_automatic(project, call.caller) &&
      call.caller.run_for != task.id.text())
    throw Error("NOT_PERMITTED", "An unattended agent can only check its own task.", "Leave the task out.");
  auto report = engine::check_task(project, task.id, call.progress);
  return {{{"taskId", task.id.text()},
           {"revision", report.revision},
           {"tree", text_or_null(report.tree.hex)},
           {"passed", !report.failure},
           {"checks", report.checks}},
          std::move(report.failure)};
}

Reply overlaps(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto only = find_named_task(call);
  if (only) project.store().require_task(*only);
  return {{{"overlaps", engine::describe_overlaps(project, only)}}};
}

}  // namespace control_room::commands
