// Takes one task from the queue to review: a turn of its agent, then the
// checks, and round again while they fail.
#include <fmt/format.h>

#include "control_room/domain/input.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/domain/titles.hpp"
#include "control_room/engine/callers.hpp"
#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/inbox.hpp"
#include "control_room/engine/leases.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/engine/runs.hpp"
#include "control_room/engine/settlement.hpp"
#include "control_room/engine/task_change.hpp"
#include "control_room/git/refs.hpp"
#include "control_room/runner/entry_points.hpp"
#include "control_room/sys/text.hpp"
#include "conversation.hpp"
#include "watch.hpp"

namespace control_room::runner {
namespace {

// Anything else that goes wrong is beyond an agent, and blocks the task at once.
bool is_for_agent_to_mend(const Error& failure) {
  const auto& code = failure.code();
  return code == "CHECK_FAILED" || code == "UNRESOLVED_CONFLICTS" || code == "INTEGRATION_CONFLICT" ||
         code == "UNMERGED_PATHS" || code == "OPERATION_IN_PROGRESS" || code == "WRONG_BRANCH";
}

class Attendance {
 public:
  Attendance(engine::Project& project, TaskId id, const sys::FileLock& lease)
      : project_(project),
        id_(id),
        lease_(lease),
        log_(engine::agent_log_file(project, id)),
        run_(load_run(project, id)) {}

  void run() {
    try {
      take_up();
      while (is_for_agent(task()) && !task().awaiting_user && task().duty == Duty::None) step();
    } catch (const std::exception& failure) {
      block(Error::from(failure).message_and_hint());
    }
    engine::close_permission_request(project_, id_);
    start_afresh();
  }

 private:
  Task task() { return project_.store().require_task(id_); }

  commands::Reply request(std::string_view command, Fields options = {}) {
    options["--task"] = id_.text();
    return commands::execute_in(project_, command,
                                {.values = std::move(options),
                                 .caller = {.can_relay = false, .run_for = id_.text()},
                                 .progress = [&](const std::string& text) { log_.append(text); }});
  }

  void take_up() {
    engine::close_permission_request(project_, id_);
    engine::request_worktree(project_, id_);
    if (const auto before = task(); before.duty == Duty::None && !before.interrupted) return;
    const auto settlement =
        engine::settle(project_, {.stage = engine::Stage::Start,
                                  .patience = engine::Patience::Wait,
                                  .task = id_,
                                  .progress = [&](const std::string& text) { log_.append(text); }});
    engine::dispatch_what_is_due(project_);
    const auto after = task();
    if (after.state == TaskState::Queued && !after.obstacle.empty())
      throw Error("CANNOT_START", "It cannot start: " + after.obstacle, "");
    if (after.duty != Duty::None && !settlement.settled && settlement.waiting_for.empty())
      throw Error("CANNOT_START", sys::join(settlement.warnings, " "), "");
    // Whoever is running its checks does the rest; until then, coming straight back would only spin.
    sys::wait_until([&] { return task().duty == Duty::None; }, std::chrono::seconds(5));
  }

  void step() {
    if (!run_.turn_finished || has_unheard_requests()) return take_turn();
    const auto problem = verify();
    if (!is_for_agent(task()) || has_unheard_requests() || (problem && problem->code() == "BUSY")) return;
    if (!problem) return present();
    if (!is_for_agent_to_mend(*problem)) throw Error(*problem);

    ++run_.failures;
    run_.problem = problem->code() == "CHECK_FAILED" ? problem->what() : problem->message_and_hint();
    run_.turn_finished = false;
    save_run(project_, id_, run_);
    if (run_.failures > number_setting(project_.store().load_settings(), "work.retries")) {
      block(fmt::format("The agent has had {} {}. {}", run_.failures, run_.failures == 1 ? "try" : "tries",
                        problem->what()));
    }
  }

  bool has_unheard_requests() {
    return engine::load_change_requests(project_, id_).size() > run_.requests_heard;
  }

  agents::Assignment assign() {
    const auto current = task();
    if (project_.has_lost_worktree(current))
      throw Error("WORKSPACE_MISSING", "Its worktree is missing.",
                  "Resume it, then run `control-room sync " + id_.text() + "` for a new one.");
    agents::Assignment assignment{write_prompt(project_, current, run_),
                                  project_.workspace_of(current),
                                  engine::environment_for(project_, id_.text()),
                                  lease_.child_guard(),
                                  current.thread_id,
                                  title_of(current)};
    assignment.environment["CONTROL_ROOM_CONTINUE"] =
        run_.has_reported() ? std::optional<std::string>("1") : std::nullopt;
    return assignment;
  }

  void take_turn() {
    const auto settings = project_.store().load_settings();
    const auto command = require_agent_command(settings, task().agent);
    run_.requests_heard = engine::load_change_requests(project_, id_).size();
    if (const auto problem = run_.turns > 0 && run_.problem.empty() ? inspect() : std::nullopt)
      run_.problem = problem->message_and_hint();
    const auto assignment = assign();
    run_.turn_finished = false;
    log_.append(fmt::format("\n--- Turn {}, {} ---\n", ++run_.turns, sys::local_text(sys::now())));
    save_run(project_, id_, run_);

    const auto limit = time_setting(settings, "work.timeout");
    Watch watch(project_, id_, log_, limit);
    std::optional<std::string> answer;
    try {
      answer = command.empty() ? agents::run_codex(assignment, watch)
                               : agents::run_command(command, assignment, watch);
    } catch (const std::exception&) {
      keep_work();
      throw;
    }
    keep_work();
    if (!answer && watch.is_out_of_time())
      throw Error("AGENT_FAILED",
                  fmt::format("The agent was stopped after {} s, the setting work.timeout.", limit.count()),
                  "Its work is kept.");
    watch.close_request();
    if (!answer) return log_.append("The agent was stopped.\n");

    read_report(project_, task(), *answer, run_);
    run_.problem.clear();
    run_.turn_finished = true;
    save_run(project_, id_, run_);
    if (task().awaiting_user) engine::note_question(project_, id_, run_.report);
  }

  // However the turn ended. A workspace that cannot be read is reported by the steps that follow.
  void keep_work() {
    try {
      if (const auto current = task(); is_active(current.state)) engine::record_revision(project_, current);
    } catch (const std::exception& failure) {
      log_.append("Its files could not be recorded: " + Error::from(failure).message_and_hint() + "\n");
    }
  }

  // On the latest base, so that the agent can see whatever the checks saw.
  std::optional<Error> verify() {
    git::Repository repository(project_.primary());
    if (git::find_ref(repository, project_.base().ref()) != task().base_commit) {
      if (auto failure = request("sync").failure) return failure;
    }
    if (auto problem = inspect()) return problem;
    return list_checks(project_.store().load_settings()).empty() ? std::nullopt : request("check").failure;
  }

  // What would stop an approval, and can be seen without running anything.
  std::optional<Error> inspect() {
    engine::Objections objections;
    try {
      objections = engine::find_objections(project_, task());
    } catch (const Error& failure) {
      return failure;
    }
    if (!objections.open_conflicts.empty()) {
      return Error("UNRESOLVED_CONFLICTS",
                   "The base has moved, and these files conflict with it: " +
                       sys::abbreviate_list(objections.open_conflicts) + ".",
                   "Edit each, removing the markers; `control-room resolve PATH` keeps one that has none as "
                   "it stands.");
    }
    if (!objections.forbidden_files.empty())
      return Error("CHECK_FAILED",
                   "The card forbids changing " + sys::abbreviate_list(objections.forbidden_files) +
                       ". Put them back as they were.",
                   "");
    return std::nullopt;
  }

  void present() {
    Fields options{{"--commit-message", run_.subject}};
    if (!run_.report.empty()) options["--summary"] = run_.report;
    if (const auto failure = request("review", std::move(options)).failure) throw Error(*failure);
    log_.append("Ready for review.\n");
    start_afresh();

    // A request that came in the last instant has been closed by that review, unread.
    if (has_unheard_requests() && task().state == TaskState::Review)
      request("rework", {{"--summary", engine::load_change_requests(project_, id_).back()}});
  }

  void block(const std::string& reason) {
    if (const auto current = task(); !is_for_agent(current) && current.state != TaskState::Queued) return;
    log_.append("Blocked: " + reason + "\n");
    const auto failure =
        request("block", {{"--reason", as_stored_text(reason, limits::block_reason)}}).failure;
    if (failure && failure->code() != "WRONG_STATE") throw Error(*failure);
  }

  // Only a kill leaves a run to be picked up in the middle.
  void start_afresh() {
    if (!run_.turn_finished && run_.failures == 0) return;
    run_.turn_finished = false;
    run_.failures = 0;
    save_run(project_, id_, run_);
  }

  engine::Project& project_;
  TaskId id_;
  const sys::FileLock& lease_;
  sys::RollingLog log_;
  RunRecord run_;
};

}  // namespace

commands::Reply attend(const commands::Invocation& call) {
  auto project = commands::open_project(call, engine::Access::Write);
  const auto task = project.store().require_task(TaskId::require(call.value("TASK")));
  if (task.agent.empty()) return {};
  if (const auto lease = engine::try_lease(project, task.id)) Attendance(project, task.id, *lease).run();

  // A cancellation or an approval may have had to wait for the agent to stop.
  if (const auto duty = project.store().require_task(task.id).duty;
      duty == Duty::Release || duty == Duty::Land)
    engine::dispatch_courier(project, engine::Errand::SettleAndDeliver);
  return {};
}

}  // namespace control_room::runner
