#include "control_room/dispatch/command.hpp"
#include "control_room/dispatch/handover.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::settle_command {
namespace {

struct Settled {
  SettlementReport report;
  std::vector<LogEntry> applied;
  std::vector<TaskView> queue;
};

void to_json(Json& json, const Settled& settled) {
  json = settled.report;
  json["processed"] = processed_json(settled.applied);
  json["queue"] = task_list_json(settled.queue);
}

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  auto settlement = settle(project, {.narrate = call.narrate, .progress = call.progress});
  auto [report, handover] = hand_over(project, call.caller, Titles::Handed, settlement);
  const auto moment = project.begin_reading();
  Settled settled{std::move(report), std::move(settlement.applied),
                  view_tasks(project, project.load_queue())};
  return with_handover(reply_with_json(std::move(settled)), std::move(handover));
}

}  // namespace

Command define() {
  return {.name = "settle",
          .group = Group::Protocol,
          .permission = for_workers,
          .summary = "Apply pending requests and do the Git work that is due",
          .examples = {"settle"},
          .run = run};
}

}  // namespace control_room::settle_command
