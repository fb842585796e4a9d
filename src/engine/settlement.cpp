#include "control_room/engine/settlement.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "control_room/engine/requests.hpp"
#include "control_room/sys/clock.hpp"
#include "control_room/sys/log.hpp"
#include "git_session.hpp"
#include "landing.hpp"
#include "move_aside.hpp"
#include "release.hpp"
#include "start.hpp"
#include "sync.hpp"

namespace control_room::engine {
namespace {

using namespace std::chrono_literals;

void recover_step(Job& job) {
  const auto step = job.record.step;
  if (const auto* starting = std::get_if<Starting>(&step)) return recover_start(job, *starting);
  if (const auto* shifting = std::get_if<Shifting>(&step)) return recover_shift(job, *shifting);
  if (const auto* leaving = std::get_if<Leaving>(&step)) return finish_leaving(job, *leaving);
  discard_copy(job);
}

std::string activity_of(const Task& task) {
  constexpr std::array verbs{"starting ", "landing ", "releasing ", "syncing ", "resolving a conflict in ",
                             "starting "};
  return (task.interrupted ? "recovering " : verbs.at(static_cast<std::size_t>(task.duty))) + task.id.text();
}

// Interrupted steps go first, and releases before starts. Landings go in the order of their approvals.
auto urgency(const Task& task) {
  return std::tuple(!task.interrupted, task.duty != Duty::Release, task.duty == Duty::Start, task.duty_event);
}

class Settler {
 public:
  Settler(Project& project, const SettleOptions& options) : project_(project), options_(options) {}

  Settlement run() && {
    if (options_.stage == Stage::All || options_.stage == Stage::Requests)
      settlement_.applied = apply_pending(project_);
    // Looking again after letting go of the lock finds what others left to us while we held it.
    while (options_.stage != Stage::Requests && find_due()) {
      const auto session = open_session();
      if (!session) break;
      while (const auto task = find_due()) {
        session->announce(activity_of(*task));
        attend(*task, session->repository());
      }
    }
    if (options_.request) adopt_outcomes_of(*options_.request);
    return std::move(settlement_);
  }

 private:
  // Each piece of work is tried once per settlement, so one that keeps failing holds up nothing else.
  static auto attempt_of(const Task& task) {
    return std::tuple(task.id, task.duty, task.duty_event, task.interrupted);
  }

  [[nodiscard]] bool in_stage(const Task& task) const {
    if (options_.stage == Stage::Land) return task.id == options_.task;
    return options_.stage == Stage::All || task.duty != Duty::Land;
  }

  std::optional<Task> find_due() {
    auto& store = project_.store();
    const auto moment = store.begin(Access::Read);
    auto engaged = store.load_engaged_tasks();
    const bool checkout_taken =
        std::any_of(engaged.begin(), engaged.end(), std::mem_fn(&Task::occupies_checkout));
    std::erase_if(engaged, [&](const Task& task) {
      return (task.duty == Duty::None && !task.interrupted) || !in_stage(task) ||
             tried_.contains(attempt_of(task));
    });
    const auto first =
        std::min_element(engaged.begin(), engaged.end(),
                         [](const Task& left, const Task& right) { return urgency(left) < urgency(right); });
    if (first != engaged.end()) return *first;

    if (options_.stage == Stage::Land || checkout_taken || checkout_unusable_) return std::nullopt;
    auto next = store.find_next_ready(0);
    while (next && (next->duty != Duty::None || next->interrupted || passed_over_.contains(next->id))) {
      next = store.find_next_ready(next->queue_position);
    }
    return next;
  }

  // Whether a request of the caller's has left Git work that is not done yet.
  bool has_own_work() {
    for (const auto& task : project_.store().load_engaged_tasks()) {
      const auto caused = [&](const store::LogEntry& entry) {
        const bool repeats_approval =
            task.duty == Duty::Land && text_at(entry.result, "action") == "APPROVAL_ALREADY_RECORDED";
        return entry.task == task.id && task.duty != Duty::None &&
               (entry.sequence == task.duty_event || repeats_approval);
      };
      if (options_.request ? caused(project_.store().events().load(options_.request->sequence))
                           : std::any_of(settlement_.applied.begin(), settlement_.applied.end(), caused)) {
        return true;
      }
    }
    return false;
  }

  std::unique_ptr<GitSession> open_session() {
    try {
      return wait_for_session();
    } catch (const std::exception& failure) {
      const auto cause = Error::from(failure);
      if (cause.code().starts_with("STATE_")) throw;
      for (const auto& task : project_.store().load_engaged_tasks()) {
        if (task.duty == Duty::Land && in_stage(task))
          return_unbegun_approval(project_, settlement_, task.id, cause);
      }
      note_checkout_obstacle(cause.message_and_hint());
      settlement_.warnings.push_back(cause.message_and_hint());
      settlement_.settled = false;
      return nullptr;
    }
  }

  std::unique_ptr<GitSession> wait_for_session() {
    std::unique_ptr<GitSession> session;
    const auto must_wait = [&] {
      if (sys::find_variable(git::locked_variable) == project_.root().string()) return false;
      return options_.patience == Patience::Wait ? find_due().has_value()
                                                 : options_.patience != Patience::NeverWait && has_own_work();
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
    if (!session && (!in_time || !had_request)) {
      settlement_.settled = false;
      settlement_.waiting_for = GitSession::holder(project_);
      settlement_.warnings.push_back("Git work is waiting for " + settlement_.waiting_for +
                                     ". That process does it next.");
    }
    return session;
  }

  void attend(const Task& due, git::Repository& repository) {
    sys::diagnose("settle", activity_of(due));
    tried_.insert(attempt_of(due));
    Job job(project_, repository, settlement_, due.id);
    if (attempt_of(job.task) != attempt_of(due)) return;
    try {
      perform(job);
    } catch (const std::exception& failure) {
      report_failure(due, repository, Error::from(failure));
    }
  }

  void perform(Job& job) {
    if (job.task.interrupted) return recover_step(job);
    switch (job.task.duty) {
      case Duty::Land:
        return land(job);
      case Duty::Release:
        return release(job);
      case Duty::Sync:
        return sync(job);
      case Duty::Resolve:
        return resolve(job);
      case Duty::Start:
        start(job);
        break;
      case Duty::None:
        if (job.task.has_workspace || checkout_is_usable(job.repository)) start(job);
        break;
    }
    if (!job.task.has_workspace || job.task.state == TaskState::Queued) passed_over_.insert(job.task.id);
  }

  bool checkout_is_usable(git::Repository& repository) {
    const auto obstacle = find_checkout_obstacle(project_, repository);
    note_checkout_obstacle(obstacle);
    checkout_unusable_ = !obstacle.empty();
    return obstacle.empty();
  }

  void note_checkout_obstacle(const std::string& obstacle) {
    if (obstacle == project_.store().load_project().checkout_obstacle) return;
    auto transaction = project_.store().begin(Access::Write);
    project_.save([&](store::ProjectRecord& record) { record.checkout_obstacle = obstacle; });
    transaction.commit();
  }

  // A request for a sync or a resolve is answered by its failure. Everything else stays due.
  void report_failure(const Task& due, git::Repository& repository, const Error& cause) {
    if (cause.code().starts_with("STATE_")) throw cause;
    passed_over_.insert(due.id);
    Job job(project_, repository, settlement_, due.id);
    tried_.insert(attempt_of(job.task));
    if (job.task.duty == Duty::Sync || job.task.duty == Duty::Resolve) {
      return job.conclude(outcome::failed, {{"error", describe_error(cause)}});
    }
    job.warn(cause.message_and_hint());
    if (job.task.duty == Duty::Land) return return_unbegun_approval(project_, settlement_, due.id, cause);
    if (job.task.obstacle != cause.message_and_hint())
      job.save([&](Ledger&, Task& task) { task.obstacle = cause.message_and_hint(); });
  }

  void adopt_outcomes_of(const store::LogEntry& request) {
    auto& outcomes = settlement_.outcomes;
    for (auto& entry : project_.store().events().load_outcomes(request.task, request.sequence)) {
      const auto same = [&](const store::LogEntry& known) { return known.sequence == entry.sequence; };
      // An activation has one sender: the process that made it.
      if (entry.kind != outcome::started && std::none_of(outcomes.begin(), outcomes.end(), same))
        outcomes.push_back(std::move(entry));
    }
    std::sort(outcomes.begin(), outcomes.end(),
              [](const auto& left, const auto& right) { return left.sequence < right.sequence; });
  }

  Project& project_;
  const SettleOptions& options_;
  Settlement settlement_;
  std::set<std::tuple<TaskId, Duty, std::int64_t, bool>> tried_;
  std::set<TaskId> passed_over_;
  bool checkout_unusable_ = false;
};

}  // namespace

Settlement settle(Project& project, const SettleOptions& options) { return Settler(project, options).run(); }

}  // namespace control_room::engine
