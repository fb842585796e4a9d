#include "briefing.hpp"

#include <fmt/format.h>

#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/memory.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::codex {
namespace {

std::string describe_allowed(engine::Project& project, const Task& task) {
  const auto workspace = sys::printable(project.workspace_of(task).string());
  switch (task.state) {
    case TaskState::Planning:
      return "Plan and read only; edit nothing until the user says Enqueue or Run now.";
    case TaskState::Queued:
      return "Edit nothing; a brief arrives when it starts.";
    case TaskState::Running: {
      if (!task.agent.empty())
        return "It runs unattended. Edit only in " + workspace + "; never stage or commit.";
      const auto changes = sys::join(engine::load_open_change_requests(project, task.id), "\n");
      const bool needs_model = project.store().load_notes(task.id).baseline_model.empty();
      return fmt::format(
          "{}Edit only in {}; never stage or commit. When verified, run `control-room review`.{}",
          needs_model ? "Record its mental model with `control-room model` before any edit. " : "", workspace,
          changes.empty() ? "" : "\nThe user has asked: " + sys::tail(changes, 1000));
    }
    case TaskState::Review:
      return fmt::format(
          "Its workspace is {}. An edit returns it to running, and then needs `control-room review` again. "
          "Only the user's own message approves.",
          workspace);
    case TaskState::Blocked:
      return "Edit nothing until the user says Resume. Reason: " +
             sys::shorten(sys::printable(task.blocked_reason), 300);
    case TaskState::Paused:
      return "Edit nothing; Resume returns it to planning.";
    case TaskState::Approved:
      return "It is being landed; edit nothing.";
    case TaskState::Done:
    case TaskState::Canceled:
      break;
  }
  return "Edit nothing. For more changes, run `control-room reopen` and plan again.";
}

}  // namespace

std::string describe_standing(engine::Project& project, const engine::Membership& membership) {
  const auto opening =
      fmt::format("ControlRoom (no status call is needed): role {}", name_of(membership.role));
  switch (membership.role) {
    case engine::Role::Console:
      return opening + ". Never plan or edit here; commands name their task.";
    case engine::Role::Excluded:
      return opening + ". Work outside ControlRoom.";
    case engine::Role::Unregistered:
      return opening +
             ". Edits are denied. If the user asks for a project change or a plan for one, follow the "
             "control-room skill and run `control-room join 'Name'`; a read-only request registers nothing.";
    case engine::Role::Worker:
      break;
  }
  const auto& task = membership.task.value();
  return fmt::format("{}, task {} \"{}\", state {}.\n{}", opening, task.id.text(), task.name,
                     name_of(task.state), describe_allowed(project, task));
}

std::string describe_memory(engine::Project& project, const Task& task) {
  // The capsule's usual size leaves room under Codex's limit of about 10,000 characters for a hook's context.
  return "Reload the control-room skill if you no longer have it.\n\n" +
         engine::build_context(project, task, engine::usual_capsule_bytes).text;
}

}  // namespace control_room::codex
