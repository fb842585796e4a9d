#include "turns.hpp"

#include <algorithm>

#include "checks.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room::engine {

using namespace std::chrono_literals;

bool Turns::take_turn_to_land() {
  if (landing_lock_ || list_checks(project_.store().load_settings()).empty()) return true;
  landing_lock_ = try_landing_lock(project_);
  if (landing_lock_) landing_lock_->announce("landing");
  return landing_lock_.has_value();
}

void Turns::wait_for_turn_to_land() {
  const auto approved = [&] {
    const auto tasks = project_.store().load_engaged_tasks();
    return std::any_of(tasks.begin(), tasks.end(), [&](const Task& task) {
      return task.duty == Duty::Land && agenda_.covers(task) &&
             (options_.stage == Stage::Land || is_own(task));
    });
  };
  const auto ready = [&] { return !approved() || take_turn_to_land(); };
  if (list_checks(project_.store().load_settings()).empty() || sys::wait_until(ready, 500ms)) return;
  if (may_wait() && options_.narrate)
    options_.narrate("Waiting for " + landing_lock_holder(project_) + "...");
  if (!may_wait() || !sys::wait_until(ready, git_lock_patience)) leave_to(landing_lock_holder(project_));
}

bool Turns::may_wait() const {
  return options_.patience != Patience::NeverWait &&
         sys::find_variable(git::locked_variable) != project_.root().string();
}

void Turns::leave_to(std::string holder) {
  settlement_.settled = false;
  settlement_.waiting_for = std::move(holder);
  settlement_.warnings.push_back("Git work is waiting for " + settlement_.waiting_for +
                                 ". That process does it next.");
}

bool Turns::is_own(const Task& task) {
  const auto caused = [&](const store::LogEntry& entry) {
    const bool repeats_approval =
        task.duty == Duty::Land && text_at(entry.result, "action") == "APPROVAL_ALREADY_RECORDED";
    return entry.task == task.id && task.duty != Duty::None &&
           (entry.sequence == task.duty_event || repeats_approval);
  };
  return options_.request ? caused(project_.store().events().load(options_.request->sequence))
                          : std::any_of(settlement_.applied.begin(), settlement_.applied.end(), caused);
}

bool Turns::has_own_work() {
  const auto tasks = project_.store().load_engaged_tasks();
  // Others leave landings to the holder of the landing lock.
  return std::any_of(tasks.begin(), tasks.end(), [&](const Task& task) {
    return is_own(task) || (landing_lock_ && task.duty == Duty::Land);
  });
}

std::unique_ptr<GitSession> Turns::wait_for_session(bool insists) {
  std::unique_ptr<GitSession> session;
  const auto must_wait = [&] {
    return may_wait() && (insists || (options_.patience == Patience::Wait ? agenda_.find_due().has_value()
                                                                          : has_own_work()));
  };
  const auto ready = [&] { return (session = GitSession::try_open(project_)) || !must_wait(); };
  // A killed holder's lock can outlive it by a moment, and work must not be left to the dead.
  const bool had_request =
      options_.request || !settlement_.applied.empty() || options_.patience == Patience::Wait;
  if (!had_request)
    sys::wait_until([&] { return (session = GitSession::try_open(project_)) != nullptr; }, 200ms);
  if (!session)
    sys::wait_until([&] { return ready() && (session || GitSession::has_living_holder(project_)); }, 500ms);
  bool in_time = session || !must_wait();
  if (!in_time) {
    if (options_.narrate) options_.narrate("Waiting for " + GitSession::holder(project_) + "...");
    in_time = sys::wait_until(ready, git_lock_patience);
  }
  // A caller whose own request is complete is settled; the rest is the holder's to finish.
  if (!session && (!in_time || !had_request)) leave_to(GitSession::holder(project_));
  return session;
}

}  // namespace control_room::engine
