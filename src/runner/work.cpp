#include <list>

#include <fmt/format.h>

#include "control_room/engine/callers.hpp"
#include "control_room/engine/leases.hpp"
#include "control_room/engine/notices.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/engine/runs.hpp"
#include "control_room/engine/schedules.hpp"
#include "control_room/engine/secrets.hpp"
#include "control_room/engine/settlement.hpp"
#include "control_room/runner/entry_points.hpp"
#include "control_room/sys/child.hpp"

namespace control_room::runner {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// What has failed is left alone for this long.
constexpr auto rest = 30s;

class Runner {
 public:
  explicit Runner(const commands::Invocation& call)
      : call_(call),
        jobs_(static_cast<std::size_t>(
            commands::find_number(call, "--jobs", 1, engine::most_jobs).value_or(1))),
        project_(commands::open_project(call, engine::Access::Write)),
        told_(project_.store().stints().last_sequence()) {}

  std::optional<Error> run() {
    // A killed runner may have left a schedule's task unqueued.
    engine::settle(project_, {.stage = engine::Stage::Requests});
    const bool has_users = project_.store().load_settings().contains("telegram.users");
    if (has_users != engine::find_secret(engine::telegram_token_variable).has_value())
      call_.narrate(std::string("The Telegram bot is off: ") +
                    (has_users ? engine::telegram_token_variable : "telegram.users") + " is not set.");
    if (!call_.has("--until-idle"))
      tell("waiting",
           fmt::format("Running agent tasks, {} at a time. Ctrl-C stops; nothing is lost.", jobs_));

    for (std::int64_t seen = -1;; sleep()) {
      const bool has_slot = collect();
      const auto version = project_.store().version();
      // Leases and the clock change without a write.
      if (!has_slot && std::exchange(seen, version) == version && Clock::now() < next_look_) continue;
      try {
        look();
      } catch (const std::exception& failure) {
        // A full disk or a busy database may pass, and the agents that are at work must not end with us.
        if (call_.has("--until-idle") && busy_slots() == 0) throw;
        call_.narrate("warning: " + Error::from(failure).message_and_hint());
        next_look_ = Clock::now() + rest;
      }
      if (call_.has("--until-idle") && is_idle()) return finish();
    }
  }

 private:
  struct Delegate {
    Delegate(std::optional<TaskId> id, const sys::Command& command)
        : task(id), child(command, {.merges_errors = true}) {}

    std::optional<TaskId> task;  // none for the bot
    sys::Child child;
  };

  void look() {
    next_look_ = Clock::now() + 1s;
    if (!presence_) presence_ = engine::try_runner_lock(project_);
    fire_schedules();
    tell_news();
    for (const auto id : list_runnable()) {
      delegates_.emplace_back(id, engine::own_command(project_.site(), {"attend", id.text()}));
      tell("started", id);
    }
    retry_what_is_due();
    keep_bot_going();
  }

  void sleep() {
    std::vector<const sys::Child*> watched;
    for (const auto& each : delegates_) watched.push_back(&each.child);
    sys::Child::wait_for_any(watched, 50ms);
  }

  // Passes on what our children say, and says whether any has ended.
  bool collect() {
    return delegates_.remove_if([&](Delegate& each) {
      for (const auto& line : each.child.read_lines())
        call_.narrate((each.task ? each.task->text() : "telegram") + ": " + line);
      const auto status = each.child.status();
      if (status && (*status != 0 || !each.task)) resting_[each.task] = Clock::now() + rest;
      return status.has_value();
    }) > 0;
  }

  bool is_taken(std::optional<TaskId> task) {
    if (resting_.contains(task) && resting_.at(task) <= Clock::now()) resting_.erase(task);
    return resting_.contains(task) || std::any_of(delegates_.begin(), delegates_.end(),
                                                  [&](const Delegate& each) { return each.task == task; });
  }

  std::size_t busy_slots() {
    return static_cast<std::size_t>(std::count_if(
        delegates_.begin(), delegates_.end(), [](const Delegate& each) { return each.task.has_value(); }));
  }

  std::vector<TaskId> list_runnable() {
    return engine::list_runnable(project_, jobs_ - busy_slots(), [&](TaskId task) { return is_taken(task); });
  }

  void fire_schedules() {
    const auto fired = engine::fire_due_schedules(project_);
    if (!fired.empty()) engine::settle(project_, {.stage = engine::Stage::Requests});
    for (const auto& schedule : fired) tell("scheduled", schedule.last_task.value());
  }

  // Commands see to all this themselves, unless they are killed or there is an outage.
  void retry_what_is_due() {
    if (Clock::now() < next_retry_) return;
    next_retry_ = Clock::now() + rest;
    engine::dispatch_notifier(project_);
    const auto engaged = project_.store().load_engaged_tasks();
    if (std::any_of(engaged.begin(), engaged.end(),
                    [](const Task& task) { return task.duty == Duty::Land || task.duty == Duty::Release; }))
      engine::dispatch_courier(project_, engine::Errand::SettleAndDeliver);
  }

  void keep_bot_going() {
    const auto token = engine::find_secret(engine::telegram_token_variable);
    if (!token || is_taken(std::nullopt) || !project_.store().load_settings().contains("telegram.users"))
      return;
    auto bot = engine::own_command(project_.site(), {"telegram"});
    bot.environment[engine::telegram_token_variable] = token;
    delegates_.emplace_back(std::nullopt, bot);
  }

  bool is_idle() {
    if (busy_slots() > 0) return false;
    // A killed runner's lease outlives it by a moment, and the courier needs a moment to begin a landing.
    const auto engaged = project_.store().load_engaged_tasks();
    const bool is_landing =
        std::any_of(engaged.begin(), engaged.end(), [](const Task& task) { return task.duty == Duty::Land; });
    const bool leased = std::any_of(engaged.begin(), engaged.end(),
                                    [&](const Task& task) { return engine::is_leased(project_, task.id); });
    const auto has_more = [&] {
      return !list_runnable().empty() || (is_landing && engine::is_landing_under_way(project_));
    };
    return !sys::wait_until(has_more, is_landing ? 2000ms : (leased ? 500ms : 0ms));
  }

  // The last news gets a few seconds to leave.
  std::optional<Error> finish() {
    const auto channels = engine::list_channels(project_.store().load_settings());
    const auto is_behind = [&](const std::string& channel) {
      return (channel == "notify" || !delegates_.empty()) &&
             !engine::find_notice(project_, engine::load_cursor(project_, channel)).is_null();
    };
    sys::wait_until(
        [&] {
          collect();
          return std::none_of(channels.begin(), channels.end(), is_behind);
        },
        5s);
    resting_.erase(std::nullopt);
    if (resting_.empty()) return std::nullopt;
    return Error("NOT_FINISHED", "The run of " + resting_.begin()->first.value().text() + " was cut short.",
                 "Its work is kept. Run `control-room work` again.");
  }

  void tell_news() {
    const auto last = project_.store().stints().last_sequence();
    for (auto notice = engine::find_notice(project_, told_); !notice.is_null();
         notice = engine::find_notice(project_, told_)) {
      told_ = notice.at("sequence").get<std::int64_t>();
      call_.emit(notice);
    }
    told_ = std::max(told_, last);
  }

  void tell(const char* event, TaskId task) {
    call_.emit({{"event", event},
                {"createdAt", sys::timestamp()},
                {"task", engine::describe_task(project_, project_.store().require_task(task))}});
  }

  void tell(const char* event, const std::string& text) {
    call_.emit({{"event", event}, {"createdAt", sys::timestamp()}, {"text", text}});
  }

  const commands::Invocation& call_;
  std::size_t jobs_;
  engine::Project project_;
  std::int64_t told_;
  std::optional<sys::FileLock> presence_;
  std::list<Delegate> delegates_;
  std::map<std::optional<TaskId>, Clock::time_point> resting_;
  Clock::time_point next_look_;
  Clock::time_point next_retry_;
};

}  // namespace

commands::Reply work(const commands::Invocation& call) { return {{}, Runner(call).run()}; }

}  // namespace control_room::runner
