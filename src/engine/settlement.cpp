#include "control_room/engine/settlement.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "control_room/domain/settings.hpp"
#include "control_room/engine/requests.hpp"
#include "control_room/engine/runs.hpp"
#include "control_room/sys/clock.hpp"
#include "control_room/sys/log.hpp"
#include "furnishing.hpp"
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
    settlement_.progress = options_.progress;
    if (options_.stage != Stage::Requests) wait_for_turn_to_land();
    // Looking again after letting go of the locks finds what others left to us while we held them.
    while (options_.stage != Stage::Requests && find_due() && work_under_lock()) {
      // The project may have been given its first check only now.
      if (trial_ && !sys::wait_until([&] { return take_turn_to_land(); }, git_lock_patience)) break;
      if (trial_ && landing_lock_) {
        check_results_[trial_->task] = run_trial(project_, *trial_, landing_lock_.value(), options_.progress);
        landing_lock_->announce("landing");
      } else {
        landing_lock_.reset();
      }
      trial_.reset();
      if (setup_ && !setup_->failure) {
        setup_->lock.announce("setting up " + setup_->task.text());
        setup_->failure = run_setup(project_, project_.worktree_of(setup_->task), setup_->lock.child_guard(),
                                    options_.progress);
      }
    }
    note_setups_elsewhere();
    if (options_.request) adopt_outcomes_of(*options_.request);
    return std::move(settlement_);
  }

 private:
  struct Setup {
    TaskId task;
    sys::FileLock lock;
    std::optional<std::string> failure;  // once it has run
  };

  // Another process may have taken up the caller's own start.
  void note_setups_elsewhere() {
    if (!met_setup_) return;
    for (const auto& task : project_.store().load_engaged_tasks()) {
      if (task.interrupted && is_own(task)) leave_to("the process that is setting up " + task.id.text());
    }
  }

  // Stops early when a landing needs its checks run, or a worktree its set-up. False if the lock could not be
  // had.
  bool work_under_lock() {
    const auto session = open_session();
    while (const auto task = session && !trial_ && (!setup_ || setup_->failure) ? find_due() : std::nullopt) {
      session->announce(activity_of(*task));
      attend(*task, session->repository());
    }
    return session != nullptr;
  }

  // Checks run outside the Git lock, so where there are any, a second lock keeps landings in single file.
  bool take_turn_to_land() {
    if (landing_lock_ || list_checks(project_.store().load_settings()).empty()) return true;
    landing_lock_ = try_landing_lock(project_);
    if (landing_lock_) landing_lock_->announce("landing");
    return landing_lock_.has_value();
  }

  void wait_for_turn_to_land() {
    const auto approved = [&] {
      const auto tasks = project_.store().load_engaged_tasks();
      return std::any_of(tasks.begin(), tasks.end(), [&](const Task& task) {
        return task.duty == Duty::Land && in_stage(task) && (options_.stage == Stage::Land || is_own(task));
      });
    };
    const auto ready = [&] { return !approved() || take_turn_to_land(); };
    if (list_checks(project_.store().load_settings()).empty() || sys::wait_until(ready, 500ms)) return;
    if (may_wait() && options_.narrate)
      options_.narrate("Waiting for " + landing_lock_holder(project_) + "...");
    if (!may_wait() || !sys::wait_until(ready, git_lock_patience)) leave_to(landing_lock_holder(project_));
  }

  [[nodiscard]] bool may_wait() const {
    return options_.patience != Patience::NeverWait &&
           sys::find_variable(git::locked_variable) != project_.root().string();
  }

  void leave_to(std::string holder) {
    settlement_.settled = false;
    settlement_.waiting_for = std::move(holder);
    settlement_.warnings.push_back("Git work is waiting for " + settlement_.waiting_for +
                                   ". That process does it next.");
  }

  // Each piece of work is tried once per settlement, so one that keeps failing holds up nothing else.
  static auto attempt_of(const Task& task) {
    return std::tuple(task.id, task.duty, task.duty_event, task.interrupted);
  }

  [[nodiscard]] bool in_stage(const Task& task) const {
    if (options_.task)
      return task.id == options_.task && (options_.stage == Stage::Land || task.duty != Duty::Land);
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
    if (setup_) {
      const auto own = std::find_if(engaged.begin(), engaged.end(),
                                    [&](const Task& task) { return task.id == setup_->task; });
      if (own != engaged.end()) return *own;
    }
    const auto first =
        std::min_element(engaged.begin(), engaged.end(),
                         [](const Task& left, const Task& right) { return urgency(left) < urgency(right); });
    if (first != engaged.end()) return *first;

    if (options_.task || checkout_taken || checkout_unusable_) return std::nullopt;
    auto next = store.find_next_ready(0);
    while (next && (next->duty != Duty::None || next->interrupted || passed_over_.contains(next->id))) {
      next = store.find_next_ready(next->queue_position);
    }
    return next;
  }

  // Whether a request of the caller's is behind the task's duty.
  bool is_own(const Task& task) {
    const auto caused = [&](const store::LogEntry& entry) {
      const bool repeats_approval =
          task.duty == Duty::Land && text_at(entry.result, "action") == "APPROVAL_ALREADY_RECORDED";
      return entry.task == task.id && task.duty != Duty::None &&
             (entry.sequence == task.duty_event || repeats_approval);
    };
    return options_.request ? caused(project_.store().events().load(options_.request->sequence))
                            : std::any_of(settlement_.applied.begin(), settlement_.applied.end(), caused);
  }

  bool has_own_work() {
    const auto tasks = project_.store().load_engaged_tasks();
    // Others leave landings to the holder of the landing lock.
    return std::any_of(tasks.begin(), tasks.end(), [&](const Task& task) {
      return is_own(task) || (setup_ && setup_->task == task.id) ||
             (landing_lock_ && task.duty == Duty::Land);
    });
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
      return may_wait() && (options_.patience == Patience::Wait ? find_due().has_value() : has_own_work());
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

  void attend(const Task& due, git::Repository& repository) {
    sys::diagnose("settle", activity_of(due));
    tried_.insert(attempt_of(due));
    Job job(project_, repository, settlement_, due.id);
    if (attempt_of(job.task) != attempt_of(due)) return;
    const bool was_set_up = setup_ && setup_->task == due.id;
    if (was_set_up) job.setup_failure = setup_->failure;
    try {
      perform(job);
    } catch (const std::exception& failure) {
      report_failure(due, repository, Error::from(failure));
    }
    if (was_set_up) setup_.reset();
    met_setup_ = met_setup_ || std::holds_alternative<Starting>(job.record.step);
    if (!job.setup_lock) return;
    setup_ = Setup{due.id, std::move(*job.setup_lock)};
    tried_.erase(attempt_of(job.task));
  }

  void perform(Job& job) {
    if (job.task.interrupted) return recover_step(job);
    // While checks run in a task's workspace, it is theirs; whoever runs them settles afterwards.
    if (!landing_lock_ && is_being_checked(project_, job.task.id)) return;
    if (!is_free_of_agent(job.task))
      return job.warn("its agent is still stopping; its runner goes on from there.");
    if (job.task.duty == Duty::Land && !take_turn_to_land()) return;
    switch (job.task.duty) {
      case Duty::Land:
        trial_ = land(job, std::exchange(check_results_[job.task.id], {}));
        if (trial_) tried_.erase(attempt_of(job.task));
        return;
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

  // A runner stops the agent of a task that is no longer running, which may write files until then.
  bool is_free_of_agent(const Task& task) {
    if (task.duty != Duty::Land && task.duty != Duty::Release) return true;
    return sys::wait_until([&] { return !is_agent_alive(project_, task.id); }, 5s);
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
  std::optional<sys::FileLock> landing_lock_;
  std::optional<Trial> trial_;
  std::optional<Setup> setup_;
  bool met_setup_ = false;
  std::map<TaskId, Json> check_results_;
};

}  // namespace

Settlement settle(Project& project, const SettleOptions& options) { return Settler(project, options).run(); }

bool is_landing_under_way(Project& project) {
  return GitSession::has_living_holder(project) || has_landing_lock_holder(project);
}

}  // namespace control_room::engine
