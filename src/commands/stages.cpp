// Settlement for protocol callers: the whole of it, or one stage.
#include "context.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/settlement.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"
#include "handover.hpp"

namespace control_room::commands {
namespace {

using engine::Patience;
using engine::Stage;
using engine::Titles;

Json describe_applied(const engine::Settlement& settlement) {
  auto results = Json::array();
  for (const auto& entry : settlement.applied) results.push_back(entry.result);
  return {{"processedCount", settlement.applied.size()}, {"results", std::move(results)}};
}

Json describe_and_hand_over(Project& project, const Invocation& call, const engine::Settlement& settlement) {
  auto body = engine::describe_settlement(project, settlement);
  hand_over(project, call.caller, Titles::Handed, body);
  return body;
}

Json with_keys(Json body, const Json& source, std::initializer_list<const char*> keys) {
  for (const char* key : keys) body[key] = source.at(key);
  return body;
}

Reply land_one(const Invocation& call, Patience patience) {
  auto project = open_project(call, Access::Write);
  auto task = require_task(project, call);
  const auto is_finished = [&] { return task.state == TaskState::Done || task.state == TaskState::Paused; };
  const auto not_approved = [&] {
    return Error("WRONG_STATE",
                 task.id.text() + " is " + std::string(name_of(task.state)) + ", not APPROVED.",
                 next_step(task));
  };
  if (task.state != TaskState::Approved && !is_finished()) throw not_approved();

  const auto settlement = engine::settle(project, {.stage = Stage::Land,
                                                   .patience = patience,
                                                   .task = task.id,
                                                   .narrate = call.narrate,
                                                   .progress = call.progress});
  if (!settlement.waiting_for.empty()) {
    throw Error("BUSY", "The repository is in use by " + settlement.waiting_for + ".",
                "That process is alive, and finishes the landing itself.");
  }
  task = project.store().require_task(task.id);
  if (task.state == TaskState::Approved)
    throw Error("NOT_FINISHED", sys::join(settlement.warnings, " "), next_step(task));
  const auto report = describe_and_hand_over(project, call, settlement);
  if (report.at("completions").empty() && !is_finished()) throw not_approved();
  auto completion = report.at("completions").empty() ? Json{{"task", engine::describe_task(project, task)},
                                                            {"committed", false},
                                                            {"merged", false},
                                                            {"branchDeleted", !task.has_workspace},
                                                            {"files", Json::array()},
                                                            {"leftUncommitted", Json::array()},
                                                            {"alreadyCommitted", true}}
                                                     : report.at("completions").back();
  return {with_keys(std::move(completion), report, {"warnings", "titleUpdates", "leftForCaller"})};
}

}  // namespace

Reply settle(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  const auto settlement = engine::settle(project, {.narrate = call.narrate, .progress = call.progress});
  auto body = describe_and_hand_over(project, call, settlement);
  body["processed"] = describe_applied(settlement);
  const auto moment = project.store().begin(Access::Read);
  body["queue"] = engine::describe_tasks(project, project.store().load_queue());
  return {std::move(body)};
}

Reply process(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  auto body = describe_applied(engine::settle(project, {.stage = Stage::Requests}));
  hand_over(project, call.caller, Titles::Handed, body);
  return {std::move(body)};
}

Reply activate_next(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  const auto settlement = engine::settle(project, {.stage = Stage::Start,
                                                   .patience = Patience::Wait,
                                                   .narrate = call.narrate,
                                                   .progress = call.progress});
  const auto report = describe_and_hand_over(project, call, settlement);
  return {with_keys(
      report.at("activation"), report,
      {"isolatedActivations", "isolatedCancellations", "warnings", "titleUpdates", "leftForCaller"})};
}

Reply commit_approved(const Invocation& call) { return land_one(call, Patience::Wait); }

Reply recover_commit(const Invocation& call) { return land_one(call, Patience::NeverWait); }

}  // namespace control_room::commands
