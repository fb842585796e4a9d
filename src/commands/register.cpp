#include "control_room/dispatch/command.hpp"
#include "control_room/notify/outbox.hpp"
#include "control_room/records/value_json.hpp"
#include "membership.hpp"

namespace control_room::register_command {
namespace {

constexpr Option name{"--name", "NAME", name_argument.help, true};
constexpr Option adopt{"--adopt-excluded", "true|false", "Bring back an excluded thread"};

struct Registered {
  Registration registration;
  TaskView task;
};

void to_json(Json& json, const Registered& registered) {
  json = {{"created", registered.registration.created},
          {"adoptedExclusion", registered.registration.adopted}};
  json.update(registered.task);
}

Reply run(const Invocation& call) {
  const bool adopts = call.value(adopt) == "true";
  if (call.has(adopt) && !adopts && call.value(adopt) != "false")
    throw Error(ErrorCode::Usage, "--adopt-excluded takes true or false.", "Give one of those.");
  const auto thread = call.line(thread_option);
  const TaskDraft draft{require_name(call.value(name)), thread};
  auto project = open_project(call, Access::Write);
  const auto registration =
      register_task(project, draft, adopts ? Exclusions::Adopt : Exclusions::Respect, Titles::Handed);
  if (can_deliver(project)) start_delivery(project, Delivery::AtOnce);
  return reply_with_json(Registered{registration, view_task(project, registration.task)});
}

}  // namespace

Command define() {
  return {.name = "register",
          .group = Group::Protocol,
          .permission = for_editors,
          .summary = "Give a thread a task",
          .examples = {"register --thread-id 019a --name 'Add audit log'"},
          .options = {thread_option, name, adopt},
          .run = run};
}

}  // namespace control_room::register_command
