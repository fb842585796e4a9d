// `leave` is an event for a thread that has a task. Any other thread is simply excluded.
#include "control_room/commands/event_commands.hpp"
#include "control_room/dispatch/handover.hpp"
#include "control_room/records/value_json.hpp"
#include "membership.hpp"

namespace control_room::leave_command {
namespace {

constexpr Option reason{"--reason"};

struct Left {
  KeptOut kept_out;
};

void to_json(Json& json, const Left& left) {
  json = left.kept_out;
  json["result"] = {{"action", "EXCLUDED"}, {"excluded", true}, {"task", nullptr}};
}

void show(Page& page, const Left& /*left*/) { page.line("This thread is now outside ControlRoom."); }

std::optional<Reply> leave_without_task(const Invocation& call) {
  const auto& thread = call.caller.thread;
  if (thread.empty() || find_named_task(call)) return std::nullopt;
  auto project = open_project(call, Access::Write);
  if (load_membership(project, thread).role == Role::Worker) return std::nullopt;
  auto reply = reply_with(
      Left{keep_out(project, thread, call.has(reason) ? call.value(reason) : usual_exclusion_reason)});
  reply.handover = hand_over(project, call.caller, titles_for(call));
  return reply;
}

}  // namespace

Command define() {
  auto command = everyday_command(EventKind::Exclude);
  command.run = [request = command.run](const Invocation& call) {
    auto left = leave_without_task(call);
    return left ? std::move(*left) : request(call);
  };
  return command;
}

}  // namespace control_room::leave_command
