// Takes one task from the queue to review: a turn of its agent, then the
// checks, and round again while they fail.
#include "control_room/dispatch/command.hpp"
#include "control_room/notify/channels.hpp"
#include "control_room/notify/outbox.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/project/log_files.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/review/task_change.hpp"
#include "control_room/settlement/settlement.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/tasks/outages.hpp"
#include "control_room/tasks/permissions.hpp"
#include "control_room/tasks/runs.hpp"
#include "control_room/tasks/thread_turns.hpp"
#include "control_room/train/base_checks.hpp"
#include "control_room/train/repairs.hpp"
#include "control_room/workspace/stack.hpp"
#include "conversation.hpp"
#include "turn_supervisor.hpp"
#include "verifier.hpp"

namespace control_room::runner {
namespace {

constexpr int most_subject_requests = 2;

class AgentRun {
 public:
  AgentRun(Project& project, TaskId id, const sys::FileLock& lease, bool ahead)
      : project_(project),
        id_(id),
        ahead_(ahead),
        lease_(lease),
        log_(agent_log_file(project, id)),
        run_(load_run(project, id)) {}

  void run() {
    if (task().state == TaskState::Review) return carry_review_over();
    try {
      take_up();
      if (is_for_agent(task()) && task().git_work == GitWork::None) prepare();
      while (!is_over_ && is_for_agent(task()) && !task().awaiting_user && task().git_work == GitWork::None)
        step();
    } catch (const std::exception& failure) {
      block(Error::from(failure).message_and_hint());
    }
    close_permission_request(project_, id_);
    start_afresh();
  }

 private:
  Task task() { return project_.require_task(id_); }

  Reply request(std::string_view command, Fields options = {}) {
    options.try_emplace("--task", id_.text());
    return execute_in(project_, require_command(command),
                      {.values = std::move(options),
                       .caller = {.can_relay = false, .agent_task = id_.text()},
                       .progress = [&](const std::string& text) { log_.append(text); }});
  }

  void take_up() {
    close_permission_request(project_, id_);
    request_worktree(project_, id_, ahead_);
    if (const auto before = task(); before.git_work == GitWork::None && !before.interrupted) return;
    const auto settlement =
        settle(project_, {.scope = SettleScope::Start,
                          .patience = Patience::Wait,
                          .task = id_,
                          .progress = [&](const std::string& text) { log_.append(text); }});
    send_what_is_due(project_);
    const auto after = task();
    if (after.state == TaskState::Queued && !after.obstacle.empty())
      throw Error(ErrorCode::CannotStart, "It cannot start: " + after.obstacle, "");
    if (after.git_work != GitWork::None && !settlement.settled && settlement.waiting_for.empty())
      throw Error(ErrorCode::CannotStart, sys::join(settlement.warnings, " "), "");
    // Another process has the rest of its Git work. Wait for that, or the runner would start this again at
    // once.
    sys::wait_until([&] { return task().git_work == GitWork::None; }, std::chrono::seconds(5));
  }

  // A task that it stands on has changed, and the train has shown that this one follows cleanly.
  void carry_review_over() {
    const auto failure = request("sync").failure;
    if (!failure) renew_review(project_, id_);
    log_.append(failure ? "It could not be carried over: " + failure->message_and_hint() + "\n"
                        : "Carried over.\n");
  }

  // A task that has been sent back is first taken to where its problem shows. It may need no turn at all.
  void prepare() {
    auto repair = find_repair(project_, id_);
    git::Repository repository(project_.primary());
    if (repair ? repair->has_begun : !has_stale_stack(project_, repository, task())) return;
    if (repair) stand_on_causes(project_, id_, *repair, ahead_);
    const auto dropped = list_dropped_tasks(project_, task());
    auto problem = verifier_.catch_up();
    if (!problem) problem = verifier_.inspect();
    is_over_ = problem && problem->code() == ErrorCode::Busy;
    if (is_over_) return;
    if (problem && problem->category() != ErrorCategory::FixableWork) throw Error(*problem);
    if (problem) run_.problem = problem->message_and_hint();
    if (problem && !dropped.empty())
      run_.problem += sys::format(
          " The work of {} has been taken out from under yours, so keep nothing that came from it.",
          sys::abbreviate_list(to_texts(dropped)));
    if (repair && !problem) run_.problem = repair->failure;
    if (repair && !repair->failure.empty()) look_at_base();
    run_.turn_finished = repair && run_.problem.empty();
    save_run(project_, id_, run_);
    if (repair) note_repair_begun(project_, id_);
  }

  void look_at_base() {
    const bool was_known = is_base_known_to_fail(project_);
    base_fails_ =
        was_known || check_base_fails(project_, id_, [&](const std::string& text) { log_.append(text); });
    if (base_fails_) log_.append("The base fails the checks by itself.\n");
    if (was_known) run_.problem.clear();
  }

  void step() {
    if (!run_.turn_finished || has_unheard_requests()) return take_turn();
    const auto before = task().base_commit;
    const auto problem = verifier_.verify();
    if (!is_for_agent(task()) || has_unheard_requests() || (problem && problem->code() == ErrorCode::Busy))
      return;
    if (!problem || (base_fails_ && problem->code() == ErrorCode::CheckFailed))
      return run_.has_long_subject && subject_requests_ < most_subject_requests ? ask_for_shorter_subject()
                                                                                : present();
    if (problem->category() != ErrorCategory::FixableWork) throw Error(*problem);  // which blocks the task

    // What other work has just brought in is not the agent's fault.
    if (task().base_commit == before) ++run_.failures;
    run_.problem = problem->code() == ErrorCode::CheckFailed ? problem->what() : problem->message_and_hint();
    run_.turn_finished = false;
    save_run(project_, id_, run_);
    if (run_.failures > number_setting(project_.load_settings(), "work.retries")) {
      block(sys::format("The agent has had {} {}. {}", run_.failures, run_.failures == 1 ? "try" : "tries",
                        problem->what()));
    }
  }

  void ask_for_shorter_subject() {
    ++subject_requests_;
    keeps_report_ = true;
    run_.problem = sys::format(
        "Your work is fine, but your commit subject was too long. Change no file, and answer with only "
        "`Subject: ` and one of at most {} characters.",
        limits::subject);
    run_.turn_finished = false;
    save_run(project_, id_, run_);
  }

  bool has_unheard_requests() { return load_change_requests(project_, id_).size() > run_.requests_heard; }

  agents::Assignment assign() {
    const auto current = task();
    if (project_.has_lost_worktree(current))
      throw Error(ErrorCode::WorkspaceMissing, "Its worktree is missing.",
                  "Resume it, then run `control-room sync " + id_.text() + "` for a new one.");
    agents::Assignment assignment{write_prompt(project_, current, run_),
                                  project_.workspace_of(current),
                                  environment_for(project_, id_.text()),
                                  lease_.child_guard(),
                                  current.thread_id,
                                  title_of(current)};
    assignment.environment["CONTROL_ROOM_CONTINUE"] =
        run_.has_reported() ? std::optional<std::string>("1") : std::nullopt;
    return assignment;
  }

  void take_turn() {
    const auto settings = project_.load_settings();
    const auto agent = task().agent;
    require_agent_command(settings, agent);
    run_.requests_heard = load_change_requests(project_, id_).size();
    if (const auto problem = run_.turns > 0 && run_.problem.empty() ? verifier_.inspect() : std::nullopt)
      run_.problem = problem->message_and_hint();
    const auto assignment = assign();
    run_.turn_finished = false;
    log_.append(sys::format("\n--- Turn {}, {} ---\n", ++run_.turns, sys::local_text(sys::now())));
    save_run(project_, id_, run_);

    const auto limit = time_setting(settings, "work.timeout");
    TurnSupervisor supervisor(project_, id_, log_, limit);
    const auto files_before = find_files();
    std::optional<std::string> answer;
    try {
      answer = agents::run_turn(settings, agent, assignment, supervisor);
    } catch (const std::exception& failure) {
      keep_work();
      if (!is_outage(failure, files_before)) throw;
      is_over_ = true;
      return log_.append("The agent is paused, and this task waits for it.\n");
    }
    keep_work();
    if (!answer && supervisor.is_out_of_time())
      throw Error(ErrorCode::AgentFailed,
                  sys::format("The agent was stopped after {} s, the setting work.timeout.", limit.count()),
                  "Its work is kept.");
    supervisor.close_request();
    if (!answer) return log_.append("The agent was stopped.\n");

    note_good_turn(project_, agent);
    const auto earlier = run_;
    read_report(project_, task(), *answer, run_);
    if (std::exchange(keeps_report_, false)) run_.report = earlier.report;
    // The commit is still about the task, and not about what was put right.
    if (find_repair(project_, id_) && !task().proposed_subject.empty()) {
      run_.subject = task().proposed_subject;
      run_.has_long_subject = false;
    }
    run_.was_suspected = false;
    run_.problem.clear();
    run_.turn_finished = true;
    save_run(project_, id_, run_);
    if (task().awaiting_user) note_question(project_, id_, run_.report);
  }

  // As a tree; empty if they cannot be read.
  ObjectId find_files() {
    try {
      return read_current_tree(project_, task());
    } catch (const Error&) {
      return {};
    }
  }

  bool is_outage(const std::exception& failure, const ObjectId& files_before) {
    const auto* outage = dynamic_cast<const agents::Outage*>(&failure);
    const FailedTurn turn{as_stored_text(Error::from(failure).message_and_hint(), limits::block_reason),
                          outage != nullptr, outage == nullptr ? std::nullopt : outage->resets_at,
                          !files_before.empty() && find_files() == files_before};
    const auto blame = note_failed_turn(project_, task(), turn, run_);
    for (const auto other : blame.wrongly_blocked) request("resume", {{"--task", other.text()}});
    if (blame.is_outage) start_notifier(project_);
    return blame.is_outage;
  }

  // However the turn ended. A workspace that cannot be read is reported by the steps that follow.
  void keep_work() {
    try {
      if (const auto current = task(); is_active(current.state)) record_revision(project_, current);
    } catch (const std::exception& failure) {
      log_.append("Its files could not be recorded: " + Error::from(failure).message_and_hint() + "\n");
    }
  }

  void present() {
    is_over_ = true;
    auto summary = run_.report;
    if (std::exchange(run_.has_long_subject, false))
      summary = as_stored_text(summary + "\n[Its subject was too long, and was cut.]", limits::text);
    if (find_repair(project_, id_)) {
      if (conclude_repair(project_, id_)) return log_.append("Its own change is the same as before.\n");
      if (const auto earlier = load_review_summary(project_, id_); earlier != summary)
        summary = as_stored_text(earlier + "\n\nThen, to fit other work:\n" + summary, limits::text);
    }
    Fields options;
    if (!run_.subject.empty()) options["--commit-message"] = run_.subject;
    if (!summary.empty()) options["--summary"] = summary;
    if (const auto failure = request("review", std::move(options)).failure) throw Error(*failure);
    log_.append("Ready for review.\n");
    start_afresh();

    // The review has closed a request for changes that the agent never saw, so it is sent again.
    if (has_unheard_requests() && task().state == TaskState::Review)
      request("rework", {{"--summary", load_change_requests(project_, id_).back()}});
  }

  void block(const std::string& reason) {
    if (const auto current = task(); !is_for_agent(current) && current.state != TaskState::Queued) return;
    log_.append("Blocked: " + reason + "\n");
    const auto failure =
        request("block", {{"--reason", as_stored_text(reason, limits::block_reason)}}).failure;
    if (failure && failure->code() != ErrorCode::WrongState) throw Error(*failure);
  }

  // The next run begins with a new turn. Only after a kill does one go on from the middle.
  void start_afresh() {
    if (!run_.turn_finished && run_.failures == 0) return;
    run_.turn_finished = false;
    run_.failures = 0;
    save_run(project_, id_, run_);
  }

  Project& project_;
  TaskId id_;
  bool ahead_;
  const sys::FileLock& lease_;
  sys::RollingLog log_;
  RunRecord run_;
  Verifier verifier_{project_, id_, log_, lease_.child_guard(),
                     [this](std::string_view command) { return request(command).failure; }};
  bool is_over_ = false;  // whatever comes next is for the runner to start
  int subject_requests_ = 0;
  bool keeps_report_ = false;
  bool base_fails_ = false;
};

Reply run_agent(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  const auto task = project.require_task(find_named_task(call).value());
  if (task.agent.empty()) return {};
  if (const auto lease = try_lease(project, task.id))
    AgentRun(project, task.id, *lease, call.has(ahead_option)).run();

  // A cancellation or an approval may have had to wait for the agent to stop.
  if (const auto git_work = project.require_task(task.id).git_work;
      git_work == GitWork::Release || git_work == GitWork::Land)
    start_delivery(project, Delivery::AfterSettling);
  send_what_is_due(project);
  return {};
}

}  // namespace

}  // namespace control_room::runner

namespace control_room::run_agent_command {

Command define() {
  return {.name = "run-agent",
          .group = Group::Internal,
          .permission = for_terminal,
          .summary = "Take one agent task to review; `work` starts this",
          .options = {{task_argument.name, "T", "The task", true}, ahead_option},
          .run = runner::run_agent,
          .runs_until_stopped = true};
}

}  // namespace control_room::run_agent_command
