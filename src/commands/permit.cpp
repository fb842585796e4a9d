#include "control_room/dispatch/authority.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/tasks/permissions.hpp"

namespace control_room::permit_command {
namespace {

constexpr Option request{"--request", "ID", "The request, as `inbox` gives it", true};
constexpr Option decline{"--decline", "", "Say no"};

struct Answer {
  TaskId task;
  bool allowed = false;

  [[nodiscard]] std::string message() const {
    return (allowed ? "Allowed. " : "Declined. ") + task.text() + "'s agent goes on.";
  }
};

void to_json(Json& json, const Answer& answer) {
  json = {{"taskId", answer.task}, {"allowed", answer.allowed}, {"message", answer.message()}};
}

void show(Page& page, const Answer& answer) { page.line(answer.message()); }

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  if (is_automatic(project, call.caller))
    throw Error(ErrorCode::NotPermitted, "Only the user can answer an agent's request.",
                "Ask the user to do it in a terminal.");
  const Answer answer{require_task(project, call).id, !call.has(decline)};
  answer_permission(project, answer.task, call.value(request), answer.allowed, call.caller.channel);
  return reply_with(answer);
}

}  // namespace

Command define() {
  return {.name = "permit",
          .group = Group::Unattended,
          .permission = for_deciders,
          .summary = "Allow or decline what an agent asks to do",
          .examples = {"permit T3 --request 5e0c19ab"},
          .options = {task_argument, task_option, request, decline},
          .run = run,
          .completes_task = &Task::is_editable};
}

}  // namespace control_room::permit_command
