#include "briefing.hpp"

#include "control_room/knowledge/context.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::codex {
namespace {

std::string describe_allowed(Project& project, const Task& task) {
  auto guidance =
      sys::fill_in(spec_of(task.state).guidance, sys::printable(project.workspace_of(task).string()));
  if (task.state == TaskState::Blocked)
    return guidance + " Reason: " + sys::shorten(sys::printable(task.blocked_reason), 300);
  if (task.state != TaskState::Running) return guidance;
  if (!task.agent.empty()) return "It runs unattended. " + guidance;

  const auto changes = sys::join(load_open_change_requests(project, task.id), "\n");
  const bool needs_model = project.load_notes(task.id).baseline_model.empty();
  return sys::format("{}{} When verified, run `control-room review`.{}",
                     needs_model ? "Record its mental model with `control-room model` before any edit. " : "",
                     guidance, changes.empty() ? "" : "\nThe user has asked: " + sys::tail(changes, 1000));
}

}  // namespace

std::string describe_role(Project& project, const Membership& membership) {
  const auto opening =
      sys::format("ControlRoom (no status call is needed): role {}", name_of(membership.role));
  switch (membership.role) {
    case Role::Console:
      return opening + ". Never plan or edit here; commands name their task.";
    case Role::Excluded:
      return opening + ". Work outside ControlRoom.";
    case Role::Unregistered:
      return opening +
             ". Edits are denied. If the user asks for a project change or a plan for one, follow the "
             "control-room skill and run `control-room join 'Name'`; a read-only request registers nothing.";
    case Role::Worker:
      break;
  }
  const auto& task = membership.task.value();
  return sys::format("{}, task {} \"{}\", state {}.\n{}", opening, task.id.text(), task.name,
                     name_of(task.state), describe_allowed(project, task));
}

std::string describe_memory(Project& project, const Task& task) {
  // The context's usual size leaves room under Codex's limit of about 10,000 characters for a hook's context.
  return "Reload the control-room skill if you no longer have it.\n\n" +
         build_context(project, task, usual_context_bytes).text;
}

}  // namespace control_room::codex
