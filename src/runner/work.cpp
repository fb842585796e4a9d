// Working the queue with nobody watching. It never approves anything.
//
// `work` only decides who starts. It gives each task to a `run-agent` process, which holds the task's lease
// and runs its agent. Each process ends with its parent, and keeps what it knows in the database, so any of
// them may be killed.
#include <list>

#include "choice.hpp"
#include "control_room/dispatch/command.hpp"
#include "control_room/domain/landing_order.hpp"
#include "control_room/notify/channels.hpp"
#include "control_room/notify/outbox.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/project/secrets.hpp"
#include "control_room/settlement/settlement.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/tasks/outages.hpp"
#include "control_room/tasks/runs.hpp"
#include "control_room/tasks/schedules.hpp"
#include "control_room/views/notice_text.hpp"
#include "control_room/workspace/start.hpp"
#include "train_keeper.hpp"

namespace control_room::work_command {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr Option until_idle{"--until-idle", "", "Exit when no agent has anything to do"};

// What has failed is left alone for this long.
constexpr auto retry_delay = 30s;

constexpr auto longest_idle_wait = 20s;

class Runner {
 public:
  explicit Runner(const Invocation& call)
      : call_(call),
        jobs_(static_cast<std::size_t>(call.number(jobs_option, 1, most_jobs).value_or(1))),
        project_(open_project(call, Access::Write)),
        notices_(project_, last_state_change(project_)),
        train_(project_, call.has(ahead_option)) {}

  std::optional<Error> run() {
    // A killed runner may have left a schedule's task unqueued.
    settle(project_, {.scope = SettleScope::Requests});
    end_pauses(project_);
    const bool has_users = project_.load_settings().contains("telegram.users");
    if (has_users != find_secret(telegram_token_variable).has_value())
      call_.narrate(std::string("The Telegram bot is off: ") +
                    (has_users ? telegram_token_variable : "telegram.users") + " is not set.");
    if (!call_.has(until_idle))
      call_.emit(reply_with(Notice{
          .kind = NoticeKind::Waiting,
          .time = sys::now(),
          .text = sys::format("Running agent tasks, {} at a time. Ctrl-C stops; nothing is lost.", jobs_)}));

    for (std::int64_t seen = -1;; sleep()) {
      const bool has_slot = collect();
      const auto version = project_.version();
      // Leases and the clock change without a write.
      if (!has_slot && std::exchange(seen, version) == version && Clock::now() < next_look_) continue;
      try {
        look();
      } catch (const std::exception& failure) {
        // A full disk or a busy database may pass, and the agents that are at work must not end with us.
        if (call_.has(until_idle) && busy_slots() == 0) throw;
        call_.narrate("warning: " + Error::from(failure).message_and_hint());
        next_look_ = Clock::now() + retry_delay;
      }
      if (call_.has(until_idle) && is_idle()) return finish();
    }
  }

 private:
  struct ChildProcess {
    ChildProcess(std::optional<TaskId> id, const sys::Command& command)
        : task(id), child(command, {.merges_errors = true}) {}

    std::optional<TaskId> task;  // none for the bot
    sys::Child child;
  };

  void look() {
    next_look_ = Clock::now() + 1s;
    if (!runner_lock_) runner_lock_ = try_runner_lock(project_);
    fire_schedules();
    while (auto notice = notices_.next()) call_.emit(reply_with(std::move(*notice)));
    train_.look();
    while (const auto id = busy_slots() < jobs_ ? train_.take_stale_task() : std::nullopt) start(*id);
    for (const auto id : list_runnable()) {
      start(id);
      tell(NoticeKind::Started, id);
    }
    if (busy_slots() == 0 && !call_.has(ahead_option)) suggest_ahead();
    retry_what_is_due();
    keep_bot_going();
  }

  void start(TaskId task) {
    auto command = own_command(project_.location(), {"run-agent", task.text()});
    if (call_.has(ahead_option)) command.arguments.emplace_back(ahead_option.name);
    children_.emplace_back(task, command);
  }

  void suggest_ahead() {
    std::vector<std::string> tasks;
    for (const auto& task : list_startable_ahead(project_, train_.members())) tasks.push_back(task.id.text());
    if (std::exchange(suggested_, tasks) == tasks || tasks.empty()) return;
    call_.emit(reply_with(
        Notice{.kind = NoticeKind::Waiting,
               .time = sys::now(),
               .text = sys::format("With --ahead, {} would start now, on top of work that is in review.",
                                   sys::abbreviate_list(tasks))}));
  }

  void sleep() {
    std::vector<const sys::Child*> watched;
    for (const auto& each : children_) watched.push_back(&each.child);
    sys::Child::wait_for_any(watched, 50ms);
  }

  // Passes on what our children say, and says whether any has ended.
  bool collect() {
    const bool has_result = train_.collect([&](const std::string& line) { call_.narrate("train: " + line); });
    const auto ended = children_.remove_if([&](ChildProcess& each) {
      for (const auto& line : each.child.read_lines())
        call_.narrate((each.task ? each.task->text() : "telegram") + ": " + line);
      const auto status = each.child.status();
      if (status && (*status != 0 || !each.task)) retry_at_[each.task] = Clock::now() + retry_delay;
      return status.has_value();
    });
    return has_result || ended > 0;
  }

  bool is_taken(std::optional<TaskId> task) {
    if (retry_at_.contains(task) && retry_at_.at(task) <= Clock::now()) retry_at_.erase(task);
    return retry_at_.contains(task) ||
           std::any_of(children_.begin(), children_.end(),
                       [&](const ChildProcess& each) { return each.task == task; });
  }

  std::size_t busy_slots() {
    return static_cast<std::size_t>(std::count_if(
        children_.begin(), children_.end(), [](const ChildProcess& each) { return each.task.has_value(); }));
  }

  std::vector<TaskId> list_runnable() {
    runner::Openings openings{.count = jobs_ - busy_slots(),
                              .is_taken = [&](TaskId task) { return is_taken(task); }};
    for (const auto& each : children_) {
      if (each.task) openings.running.push_back(*each.task);
    }
    if (call_.has(ahead_option) && openings.count > 0)
      openings.ahead = list_startable_ahead(project_, train_.members());
    return runner::choose_tasks(project_, openings);
  }

  void fire_schedules() {
    const auto fired = fire_due_schedules(project_);
    if (!fired.empty()) settle(project_, {.scope = SettleScope::Requests});
    for (const auto& schedule : fired) tell(NoticeKind::Scheduled, schedule.last_task.value());
  }

  // Restarts any notification, landing or release that a killed command has left.
  void retry_what_is_due() {
    if (Clock::now() < next_retry_) return;
    next_retry_ = Clock::now() + retry_delay;
    start_notifier(project_);
    const auto engaged = project_.load_engaged_tasks();
    if (!list_free_to_land(engaged).empty() ||
        std::any_of(engaged.begin(), engaged.end(), [](const Task& task) {
          return task.git_work == GitWork::Release || task.git_work == GitWork::Restore;
        }))
      start_delivery(project_, Delivery::AfterSettling);
  }

  void keep_bot_going() {
    const auto token = find_secret(telegram_token_variable);
    if (!token || is_taken(std::nullopt) || !project_.load_settings().contains("telegram.users")) return;
    auto bot = own_command(project_.location(), {"telegram"});
    bot.environment[telegram_token_variable] = token;
    children_.emplace_back(std::nullopt, bot);
  }

  bool is_idle() {
    if (busy_slots() > 0 || train_.is_busy()) return false;
    // A reset time is worth waiting for. An agent that just keeps failing may never come back.
    for (const auto& [agent, availability] : list_paused_agents(project_)) {
      if (availability.has_reset_time || availability.next_try < sys::now() + longest_idle_wait) return false;
    }
    // A killed runner's lease outlives it by a moment, and a background settlement needs a moment to begin a
    // landing.
    const auto engaged = project_.load_engaged_tasks();
    const bool is_landing = !list_free_to_land(engaged).empty();
    const bool leased = std::any_of(engaged.begin(), engaged.end(),
                                    [&](const Task& task) { return is_leased(project_, task.id); });
    const auto has_more = [&] {
      train_.look();
      return train_.is_busy() || !list_runnable().empty() || (is_landing && is_landing_under_way(project_));
    };
    return !sys::wait_until(has_more, is_landing ? 2000ms : (leased ? 500ms : 0ms));
  }

  // The last news gets a few seconds to leave.
  std::optional<Error> finish() {
    const auto channels = list_channels(project_.load_settings());
    const auto is_sending = [&](const std::string& channel) {
      return (channel == notify_channel || !children_.empty()) && is_behind(project_, channel);
    };
    sys::wait_until(
        [&] {
          collect();
          return std::none_of(channels.begin(), channels.end(), is_sending);
        },
        5s);
    while (auto notice = notices_.next()) call_.emit(reply_with(std::move(*notice)));
    if (const auto paused = list_paused_agents(project_); !paused.empty()) {
      return Error(
          ErrorCode::AgentPaused,
          sys::format("The agent {} cannot work for now: {}", paused.begin()->first,
                      paused.begin()->second.reason),
          "Its tasks are not blocked. Run `control-room work` again; without --until-idle, it keeps trying.");
    }
    retry_at_.erase(std::nullopt);
    if (retry_at_.empty()) return std::nullopt;
    return Error(ErrorCode::NotFinished,
                 "The run of " + retry_at_.begin()->first.value().text() + " was cut short.",
                 "Its work is kept. Run `control-room work` again.");
  }

  void tell(NoticeKind kind, TaskId task) {
    auto view = view_task(project_, project_.require_task(task));
    if (kind == NoticeKind::Started) view.waits.clear();  // it has its slot, if not yet its lease
    const auto repair = find_repair(project_, task);
    call_.emit(reply_with(Notice{kind, sys::now(), std::move(view), repair ? repair->describe() : ""}));
  }

  const Invocation& call_;
  std::size_t jobs_;
  Project project_;
  NoticeReader notices_;
  runner::TrainKeeper train_;
  std::vector<std::string> suggested_;
  std::optional<sys::FileLock> runner_lock_;
  std::list<ChildProcess> children_;
  std::map<std::optional<TaskId>, Clock::time_point> retry_at_;
  Clock::time_point next_look_;
  Clock::time_point next_retry_;
};

}  // namespace

Command define() {
  return {.name = "work",
          .group = Group::Unattended,
          .permission = for_terminal,
          .summary = "Run the queued agent tasks, and the schedules",
          .examples = {"work --jobs 3 --ahead", "work --until-idle"},
          .options = {jobs_option, ahead_option, until_idle},
          .run = [](const Invocation& call) { return Reply{.failure = Runner(call).run()}; },
          .runs_until_stopped = true};
}

}  // namespace control_room::work_command
