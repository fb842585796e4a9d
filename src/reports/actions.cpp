#include "actions.hpp"

#include "control_room/domain/admission.hpp"
#include "control_room/domain/event_table.hpp"
#include "control_room/project/leases.hpp"

namespace control_room {
namespace {

bool has_files(const TaskView& task) { return task.find_wait(WaitReason::Worktree) == nullptr; }

bool is_ruled_out(Project& project, const TaskView& task, EventKind kind) {
  switch (kind) {
    case EventKind::Run:
      return task.find_wait(WaitReason::Dependencies) != nullptr;
    case EventKind::Approve:
      return !has_files(task) || task.find_wait(WaitReason::Dependencies) != nullptr;
    case EventKind::Review:
      return task.has_chat() && project.load_notes(task.id).baseline_model.empty();
    case EventKind::Sync:
      return !task.agent.empty() && is_agent_alive(project, task.id);
    case EventKind::Answered:
      return !task.awaiting_user;
    default:
      return false;
  }
}

}  // namespace

std::vector<std::string_view> list_actions(Project& project, const TaskView& task) {
  std::vector<std::string_view> actions;
  for (const auto& spec : event_specs()) {
    if (spec.traits.is_action && applies_to(task, spec.kind) && !is_ruled_out(project, task, spec.kind))
      actions.push_back(spec.everyday);
  }
  if (task.is_editable() && has_files(task) && !list_checks(project.load_settings()).empty())
    actions.emplace_back("check");
  return actions;
}

}  // namespace control_room
