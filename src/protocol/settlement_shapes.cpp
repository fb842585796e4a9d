#include "control_room/protocol/request_results.hpp"
#include "control_room/protocol/shapes.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room {
namespace {

Json released_json(const outcome::Released& released) {
  Json json = outcome::Result(released);
  json.erase("isolated");
  return json;
}

}  // namespace

void to_json(Json& json, const Completion& completion) {
  json = {{"task", completion.task}, {"committed", false},     {"merged", false},
          {"branchDeleted", false},  {"files", Json::array()}, {"leftUncommitted", Json::array()}};
  json.update(completion.outcome.result);
  if (!completion.release) return;
  json.update(released_json(*completion.release));
  json.erase("removed");
}

void to_json(Json& json, const Activation& activation) {
  json = {{"activated", true},
          {"activationId", activation.id},
          {"task", activation.task},
          {"executionBrief", activation.brief},
          {"recoveredActivation", activation.recovered},
          {"sender", activation.sender}};
}

void to_json(Json& json, const Release& release) {
  json["taskId"] = release.task;
  json.update(released_json(release.details));
}

Json shared_activation_json(const SettlementReport& report) {
  if (report.activation) return *report.activation;
  return {{"activated", false}, {"reason", report.idle_reason}};
}

void to_json(Json& json, const SettlementReport& report) {
  json = {{"settled", report.settled},
          {"completions", report.completions},
          {"activation", shared_activation_json(report)},
          {"isolatedActivations", report.isolated_activations},
          {"isolatedCancellations", report.releases},
          {"pendingBriefs", report.pending_briefs},
          {"warnings", report.warnings}};
}

Json processed_json(const std::vector<LogEntry>& applied) {
  auto results = Json::array();
  for (const auto& entry : applied) results.push_back(stored_result_json(entry));
  return {{"processedCount", applied.size()}, {"results", std::move(results)}};
}

}  // namespace control_room
