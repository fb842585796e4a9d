#include "control_room/dispatch/invocation.hpp"

#include "control_room/sys/format.hpp"
#include "control_room/tasks/registry.hpp"
#include "control_room/workspace/workspace.hpp"

namespace control_room {
namespace {

Error no_task(Project& project, const std::string& thread) {
  constexpr auto code = ErrorCode::TaskRequired;
  if (thread.empty())
    return {code, "No task is named, and none is working in this folder.",
            "Name one, as in T0003. `control-room queue --all` lists them."};
  const auto role = load_membership(project, thread).role;
  if (role == Role::Console)
    return {code, "The console has no task of its own.", "Name the task, as in `control-room status T0003`."};
  return {code,
          role == Role::Excluded ? "This thread is excluded from ControlRoom." : "This thread has no task.",
          "`control-room join NAME` gives it one."};
}

}  // namespace

std::string Invocation::line(const Option& option, std::size_t limit) const {
  return has(option) ? require_line(option.name, value(option), limit) : "";
}

std::optional<std::int64_t> Invocation::number(const Option& option, std::int64_t least,
                                               std::int64_t most) const {
  if (!has(option)) return std::nullopt;
  const auto given = value(option) == "0" ? 0 : parse_positive(value(option)).value_or(-1);
  if (given >= least && given <= most) return given;
  throw Error(ErrorCode::InvalidArgument,
              sys::format("{} must be a whole number from {} {}.", option.name, least,
                          most == INT64_MAX ? "up" : sys::format("to {}", most)),
              "Give one of those.");
}

Refusal refuse_subagent(const Caller& caller) {
  if (!caller.is_subagent) return std::nullopt;
  return Error(ErrorCode::NotPermitted, "A subagent cannot change ControlRoom's state.",
               "Report to the top-level task, which can.");
}

fs::path project_folder(const Invocation& call) {
  return call.has(project_root_option) ? call.value(project_root_option) : ".";
}

Location locate(const Invocation& call) {
  return locate(project_folder(call), call.value(state_root_option));
}

Project open_project(const Invocation& call, Access access) {
  if (access == Access::Write) throw_if(refuse_subagent(call.caller));
  auto project = Project::require(locate(call), access);
  if (access == Access::Write && !call.caller.thread.empty() &&
      project.find_turn(call.caller.thread).value_or(Turn{}).side_chat) {
    throw Error(ErrorCode::NotPermitted, "A side chat cannot change ControlRoom's state.",
                "Ask in a top-level thread.");
  }
  return project;
}

std::optional<TaskId> find_named_task(const Invocation& call) {
  std::optional<TaskId> named;
  for (const auto& option : {task_argument, task_option}) {
    if (!call.has(option)) continue;
    const auto id = TaskId::require(call.value(option));
    if (named && named != id)
      throw Error(ErrorCode::Usage, "Two different tasks are named.", "Name the task once.");
    named = id;
  }
  return named;
}

std::optional<TaskId> find_named_task(Project& project, const Invocation& call) {
  const auto named = find_named_task(call);
  return named ? std::optional(project.require_task(*named).id) : std::nullopt;
}

std::optional<Task> find_task(Project& project, const Invocation& call) {
  if (const auto named = find_named_task(call)) return project.require_task(*named);
  if (!call.caller.thread.empty()) {
    auto membership = load_membership(project, call.caller.thread);
    return membership.role == Role::Worker ? std::move(membership.task) : std::nullopt;
  }
  const auto& location = project.location();
  if (location.worktree_task) return project.require_task(*location.worktree_task);
  return location.in_foreign_worktree ? std::nullopt : project.find_task_with_files_in_checkout();
}

Task require_task(Project& project, const Invocation& call) {
  if (auto task = find_task(project, call)) return std::move(*task);
  throw no_task(project, call.caller.thread);
}

Titles titles_for(const Invocation& call) {
  return call.caller.thread.empty() || !call.caller.can_relay ? Titles::StayDue : Titles::Handed;
}

Task require_task_with_workspace(Project& project, const Invocation& call) {
  auto task = require_task(project, call);
  if (task.has_workspace) return task;
  throw no_workspace(task);
}

}  // namespace control_room
