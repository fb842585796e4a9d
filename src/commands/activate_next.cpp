#include "control_room/dispatch/command.hpp"
#include "control_room/dispatch/handover.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::activate_next_command {
namespace {

struct Activated {
  SettlementReport report;
};

void to_json(Json& json, const Activated& activated) {
  const auto& report = activated.report;
  json = shared_activation_json(report);
  json.update({{"isolatedActivations", report.isolated_activations},
               {"isolatedCancellations", report.releases},
               {"warnings", report.warnings}});
}

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  const auto settlement = settle(project, {.scope = SettleScope::Start,
                                           .patience = Patience::Wait,
                                           .narrate = call.narrate,
                                           .progress = call.progress});
  auto [report, handover] = hand_over(project, call.caller, Titles::Handed, settlement);
  return with_handover(reply_with_json(Activated{std::move(report)}), std::move(handover));
}

}  // namespace

Command define() {
  return {.name = "activate-next",
          .group = Group::Protocol,
          .permission = for_threads_that_ask,
          .summary = "Only start what can start",
          .examples = {"activate-next"},
          .run = run};
}

}  // namespace control_room::activate_next_command
