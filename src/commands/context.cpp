#include "context.hpp"

#include <fmt/format.h>

#include "control_room/domain/card.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/registry.hpp"

namespace control_room::commands {
namespace {

Error no_task(Project& project, const std::string& thread) {
  constexpr const char* code = "TASK_REQUIRED";
  if (thread.empty())
    return {code, "No task is named, and none is working in this folder.",
            "Name one, as in T0003. `control-room queue --all` lists them."};
  const auto role = engine::load_membership(project, thread).role;
  if (role == engine::Role::Console)
    return {code, "The console has no task of its own.", "Name the task, as in `control-room status T0003`."};
  return {code,
          role == engine::Role::Excluded ? "This thread is excluded from ControlRoom."
                                         : "This thread has no task.",
          "`control-room join NAME` gives it one."};
}

}  // namespace

void refuse_subagent(const Caller& caller) {
  if (caller.is_subagent)
    throw Error("NOT_PERMITTED", "A subagent cannot change ControlRoom's state.",
                "Report to the top-level task, which can.");
}

fs::path project_folder(const Invocation& call) {
  return call.has("--project-root") ? call.value("--project-root") : ".";
}

engine::Site locate(const Invocation& call) {
  return engine::locate(project_folder(call), call.value("--state-root"));
}

Project open_project(const Invocation& call, Access access) {
  if (access == Access::Write) refuse_subagent(call.caller);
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

std::optional<Task> find_task(Project& project, const Invocation& call) {
  if (const auto named = find_named_task(call)) return project.store().require_task(*named);
  if (!call.caller.thread.empty()) {
    auto membership = engine::load_membership(project, call.caller.thread);
    return membership.role == engine::Role::Worker ? std::move(membership.task) : std::nullopt;
  }
  const auto& site = project.site();
  if (site.worktree_task) return project.store().require_task(*site.worktree_task);
  return site.in_foreign_worktree ? std::nullopt : project.find_checkout_holder();
}

Task require_task(Project& project, const Invocation& call) {
  if (auto task = find_task(project, call)) return std::move(*task);
  throw no_task(project, call.caller.thread);
}

void refuse_absolute_globs(const Project& project, const Fields& card) {
  for (const char* key : {"allow", "forbid"}) {
    for (const auto& glob : card_list(card, key)) {
      if (!sys::is_within(glob, project.root())) continue;
      throw Error("INVALID_ARGUMENT", "The glob '" + glob + "' is a full path.",
                  "Write it from the top of the project, as in 'src/**'.");
    }
  }
}

engine::Titles titles_for(const Invocation& call) {
  return call.caller.thread.empty() || !call.caller.can_relay ? engine::Titles::StayDue
                                                              : engine::Titles::Handed;
}

Task require_task_with_workspace(Project& project, const Invocation& call) {
  auto task = require_task(project, call);
  if (task.has_workspace) return task;
  throw Error("NO_WORKSPACE",
              task.id.text() + " is " + std::string(name_of(task.state)) + " and has no workspace.",
              next_step(task));
}

std::optional<std::int64_t> find_number(const Invocation& call, std::string_view option, std::int64_t least,
                                        std::int64_t most) {
  if (!call.has(option)) return std::nullopt;
  const auto number = call.value(option) == "0" ? 0 : parse_positive(call.value(option)).value_or(-1);
  if (number >= least && number <= most) return number;
  throw Error("INVALID_ARGUMENT",
              fmt::format("{} must be a whole number from {} {}.", option, least,
                          most == INT64_MAX ? "up" : fmt::format("to {}", most)),
              "Give one of those.");
}

}  // namespace control_room::commands
