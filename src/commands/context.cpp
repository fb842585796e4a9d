#include "context.hpp"

#include "control_room/engine/registry.hpp"

namespace control_room::commands {
namespace {

Task require_task_of_thread(Project& project, const std::string& thread) {
  auto membership = engine::load_membership(project, thread);
  if (membership.role == engine::Role::Worker) return std::move(membership.task.value());
  if (membership.role == engine::Role::Console) {
    throw Error("TASK_REQUIRED", "The console has no task of its own.",
                "Name the task, as in `control-room status T0003`.");
  }
  throw Error("TASK_REQUIRED",
              membership.role == engine::Role::Excluded ? "This thread is excluded from ControlRoom."
                                                        : "This thread has no task.",
              "`control-room join NAME` gives it one.");
}

}  // namespace

engine::Site locate(const Invocation& call) {
  return engine::locate(call.has("--project-root") ? call.value("--project-root") : ".",
                        call.value("--state-root"));
}

Project open_project(const Invocation& call, Access access) {
  auto project = Project::require(locate(call), access);
  if (access == Access::Write && !call.caller.thread.empty() &&
      project.store().find_turn(call.caller.thread).value_or(Turn{}).side_chat) {
    throw Error("NOT_PERMITTED", "A side chat cannot change ControlRoom's state.",
                "Ask in a top-level thread.");
  }
  return project;
}

std::optional<TaskId> find_named_task(const Invocation& call) {
  std::optional<TaskId> named;
  for (const auto name : {task_argument.name, task_option.name}) {
    if (!call.has(name)) continue;
    const auto id = TaskId::require(call.value(name));
    if (named && named != id)
      throw Error(usage_error_code, "Two different tasks are named.", "Name the task once.");
    named = id;
  }
  return named;
}

Task require_task(Project& project, const Invocation& call) {
  if (const auto named = find_named_task(call)) return project.store().require_task(*named);
  if (!call.caller.thread.empty()) return require_task_of_thread(project, call.caller.thread);

  const auto& site = project.site();
  if (site.worktree_task) return project.store().require_task(*site.worktree_task);
  if (auto holder = site.in_foreign_worktree ? std::nullopt : project.find_checkout_holder())
    return std::move(*holder);
  throw Error("TASK_REQUIRED", "No task is named, and none is working in this folder.",
              "Name one, as in T0003. `control-room queue --all` lists them.");
}

engine::Titles titles_for(const Invocation& call) {
  return call.caller.thread.empty() || !call.caller.can_relay ? engine::Titles::StayDue
                                                              : engine::Titles::Handed;
}

}  // namespace control_room::commands
