// Commands that say whether work is fit to land.
#include "authority.hpp"
#include "context.hpp"
#include "control_room/engine/check_task.hpp"
#include "control_room/engine/leases.hpp"
#include "control_room/engine/overlaps.hpp"
#include "handlers.hpp"
#include "handover.hpp"

namespace control_room::commands {

Reply check(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  const auto task = require_task(project, call);
  if (!call.caller.run_for.empty() && is_automatic(project, call.caller) &&
      call.caller.run_for != task.id.text())
    throw Error("NOT_PERMITTED", "An unattended agent can only check its own task.", "Leave the task out.");
  // What an agent wrote while the checks ran would pass for their output, so it is kept out meanwhile.
  const bool needs_lease = !task.agent.empty() && call.caller.run_for != task.id.text();
  auto lease = needs_lease ? engine::try_lease(project, task.id) : std::nullopt;
  if (needs_lease && !lease) throw agent_at_work(task.id);
  auto report = engine::check_task(project, task.id, call.progress);
  lease.reset();
  // Approvals that arrived meanwhile were left to us, as the holder of the landing lock.
  auto body = engine::describe_settlement(project, engine::settle(project, {.progress = call.progress}));
  hand_over(project, call.caller, titles_for(call), body);
  for (auto& warning : report.warnings) body["warnings"].push_back(std::move(warning));
  body.update({{"taskId", task.id.text()},
               {"tree", text_or_null(report.tree.hex)},
               {"passed", !report.failure},
               {"checks", std::move(report.checks)}});
  return {std::move(body), std::move(report.failure)};
}

Reply overlaps(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto only = find_named_task(call);
  if (only) project.store().require_task(*only);
  return {{{"overlaps", engine::describe_overlaps(project, only)}}};
}

}  // namespace control_room::commands
