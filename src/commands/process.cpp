#include "control_room/dispatch/command.hpp"
#include "control_room/dispatch/handover.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::process_command {
namespace {

struct Processed {
  std::vector<LogEntry> applied;
};

void to_json(Json& json, const Processed& processed) { json = processed_json(processed.applied); }

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  auto reply = reply_with_json(Processed{settle(project, {.scope = SettleScope::Requests}).applied});
  reply.handover = hand_over(project, call.caller, Titles::Handed);
  return reply;
}

}  // namespace

Command define() {
  return {.name = "process",
          .group = Group::Protocol,
          .permission = for_threads_that_ask,
          .summary = "Only apply the pending requests",
          .examples = {"process"},
          .run = run};
}

}  // namespace control_room::process_command
