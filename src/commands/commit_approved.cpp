// `commit-approved` and `recover-commit` differ only in whether they wait for another process.
#include "control_room/dispatch/command.hpp"
#include "control_room/dispatch/handover.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {

namespace commit_approved_command {
namespace {

struct Committed {
  TaskView task;
  std::optional<Completion> completion;  // nothing if it had landed before
  std::vector<std::string> warnings;
};

void to_json(Json& json, const Committed& committed) {
  if (committed.completion) {
    json = *committed.completion;
  } else {
    json = {{"task", committed.task},  {"committed", false},
            {"merged", false},         {"branchDeleted", !committed.task.has_workspace},
            {"files", Json::array()},  {"leftUncommitted", Json::array()},
            {"alreadyCommitted", true}};
  }
  json["warnings"] = committed.warnings;
}

Reply land_one(const Invocation& call, Patience patience) {
  auto project = open_project(call, Access::Write);
  auto task = require_task(project, call);
  if (task.state != TaskState::Approved && !task.has_landed()) throw wrong_state(task, "not APPROVED");

  const auto settlement = settle(project, {.scope = SettleScope::Land,
                                           .patience = patience,
                                           .task = task.id,
                                           .narrate = call.narrate,
                                           .progress = call.progress});
  if (!settlement.waiting_for.empty())
    throw Error(ErrorCode::Busy, "The repository is in use by " + settlement.waiting_for + ".",
                "That process is alive, and finishes the landing itself.");
  task = project.require_task(task.id);
  if (task.state == TaskState::Approved)
    throw Error(ErrorCode::NotFinished, sys::join(settlement.warnings, " "), next_step(task));

  auto [report, handover] = hand_over(project, call.caller, Titles::Handed, settlement);
  if (report.completions.empty() && !task.has_landed()) throw wrong_state(task, "not APPROVED");
  Committed committed{.task = view_task(project, task), .warnings = report.warnings};
  if (!report.completions.empty()) committed.completion = report.completions.back();
  return with_handover(reply_with_json(std::move(committed)), std::move(handover));
}

}  // namespace

Command define() {
  return {.name = "commit-approved",
          .group = Group::Protocol,
          .permission = for_threads_that_ask,
          .summary = "Only land one approved task",
          .examples = {"commit-approved --task T3"},
          .options = {task_argument, task_option},
          .run = [](const Invocation& call) { return land_one(call, Patience::Wait); }};
}

}  // namespace commit_approved_command

namespace recover_commit_command {

Command define() {
  return {.name = "recover-commit",
          .group = Group::Protocol,
          .permission = for_threads_that_ask,
          .summary = "Finish one interrupted landing",
          .examples = {"recover-commit --task T3"},
          .options = {task_argument, task_option},
          .run = [](const Invocation& call) {
            return commit_approved_command::land_one(call, Patience::NeverWait);
          }};
}

}  // namespace recover_commit_command

}  // namespace control_room
