#include "control_room/dispatch/authority.hpp"
#include "control_room/knowledge/context.hpp"
#include "control_room/project/leases.hpp"
#include "membership.hpp"

namespace control_room::join_command {
namespace {

constexpr auto take_over = reworded(task_option, "Take over this task instead, as its replacement thread");

Reply run(const Invocation& call) {
  const auto& thread = call.caller.thread;
  if (thread.empty())
    throw Error(ErrorCode::NoThread, "`join` is for a Codex thread, and this is not one.",
                "In a terminal, use `control-room add NAME`.");
  require_name_or(call, take_over);
  if (call.has(name_argument) && call.has(take_over))
    throw Error(ErrorCode::Usage, "A task that is taken over keeps its name.", "Leave NAME out.");

  auto project = open_project(call, Access::Write);
  if (const auto named = find_named_task(call)) {
    if (is_leased(project, *named)) throw agent_at_work(*named);
    const auto task = hand_task_to(project, *named, thread);
    return reply_to_joining(project, call, {task}, build_context(project, task, usual_context_bytes).text);
  }
  const TaskDraft draft{require_name(call.value(name_argument)), thread};
  return reply_to_joining(project, call, register_task(project, draft, Exclusions::Adopt, Titles::StayDue));
}

}  // namespace

Command define() {
  return {.name = "join",
          .group = Group::Queue,
          .permission = for_editors,
          .summary = "Make a task for the calling Codex thread",
          .examples = {"join 'Add audit log'", "join --task T3"},
          .options = {name_argument, take_over},
          .run = run};
}

}  // namespace control_room::join_command
