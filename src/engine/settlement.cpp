#include "control_room/engine/settlement.hpp"

#include <algorithm>
#include <utility>

#include "control_room/engine/leases.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/engine/requests.hpp"
#include "control_room/sys/clock.hpp"
#include "control_room/sys/log.hpp"
#include "furnishing.hpp"
#include "landing.hpp"
#include "move_aside.hpp"
#include "release.hpp"
#include "start.hpp"
#include "start_obstacles.hpp"
#include "sync.hpp"
#include "turns.hpp"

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
  const auto id = task.id.text();
  if (task.interrupted) return "recovering " + id;
  switch (task.duty) {
    // clang-format off
    case Duty::Land:    return "landing " + id;
    case Duty::Release: return "releasing " + id;
    case Duty::Sync:    return "syncing " + id;
    case Duty::Resolve: return "resolving a conflict in " + id;
    case Duty::Start:
    case Duty::None:    break;
      // clang-format on
  }
  return "starting " + id;
}

class Settler {
 public:
  Settler(Project& project, const SettleOptions& options) : project_(project), options_(options) {}

  Settlement run() && {
    if (options_.stage == Stage::All || options_.stage == Stage::Requests)
      settlement_.applied = apply_pending(project_);
    settlement_.progress = options_.progress;
    if (options_.stage != Stage::Requests) do_git_work();
    if (options_.request) adopt_outcomes_of(*options_.request);
    return std::move(settlement_);
  }

 private:
  struct PendingSetup {
    Task task;
    sys::FileLock lease;
  };

  void do_git_work() {
    turns_.wait_for_turn_to_land();
    // Looking again after letting go of the locks finds what others left to us while we held them.
    while (agenda_.find_due() && work_under_lock()) {
      // The project may have been given its first check only now.
      if (trial_ && !sys::wait_until([&] { return turns_.take_turn_to_land(); }, git_lock_patience)) break;
      run_checks();
      if (must_set_up()) set_up();
    }
    if (has_left_setup_) dispatch_courier(project_, Errand::SettleAndDeliver);
    if (options_.stage == Stage::Start && options_.task) pass_on_other_work(*options_.task);
    if (!met_unfinished_start_) return;
    for (const auto& task : project_.store().load_engaged_tasks()) {
      if (task.interrupted && turns_.is_own(task))
        turns_.leave_to("the process that is setting up " + task.id.text());
    }
  }

  // Stops early for checks or a set-up, which run outside it. False if the lock could not be had.
  bool work_under_lock() {
    const auto session = open_session();
    while (const auto task = session && !trial_ && !must_set_up() ? agenda_.find_due() : std::nullopt) {
      session->announce(activity_of(*task));
      attend(*task, session->repository());
    }
    return session != nullptr;
  }

  void run_checks() {
    const auto trial = std::exchange(trial_, std::nullopt);
    const auto& lock = turns_.landing_lock();
    if (!trial || !lock) return turns_.end_turn_to_land();
    check_results_[trial->task] = run_trial(project_, *trial, *lock, options_.progress);
    lock->announce("landing");
  }

  [[nodiscard]] bool must_set_up() const { return setup_ && !setup_result_; }

  void set_up() {
    const auto& [task, lease] = setup_.value();
    // Whoever only asked for something else is not made to wait for it.
    if (options_.request && options_.request->task != task.id) {
      agenda_.note_tried(task);
      has_left_setup_ = true;
      return setup_.reset();
    }
    if (options_.stage == Stage::All || options_.task) pass_on_other_work(task.id);
    lease.announce("setting up " + task.id.text());
    setup_result_ =
        run_setup(project_, task.id, project_.worktree_of(task.id), lease.child_guard(), options_.progress);
  }

  // Others have left it to us, as the lock's holder, and we will not come to it soon.
  void pass_on_other_work(TaskId own) {
    Agenda rest(project_, Stage::All, std::nullopt);
    rest.note_tried(project_.store().require_task(own));
    if (rest.find_due()) dispatch_courier(project_, Errand::SettleAndDeliver);
  }

  std::unique_ptr<GitSession> open_session() {
    try {
      return turns_.wait_for_session(setup_.has_value());
    } catch (const std::exception& failure) {
      const auto cause = Error::from(failure);
      if (cause.code().starts_with("STATE_")) throw;
      for (const auto& task : project_.store().load_engaged_tasks()) {
        if (task.duty == Duty::Land && agenda_.covers(task))
          return_unbegun_approval(project_, settlement_, task.id, cause);
      }
      note_checkout_obstacle(cause.message_and_hint());
      settlement_.warnings.push_back(cause.message_and_hint());
      settlement_.settled = false;
      return nullptr;
    }
  }

  void attend(const Task& due, git::Repository& repository) {
    sys::diagnose("settle", activity_of(due));
    agenda_.note_tried(due);
    Job job(project_, repository, settlement_, due.id);
    if (attempt_of(job.task) != attempt_of(due)) return;
    const auto finished_setup =
        setup_ && setup_->task.id == due.id ? std::exchange(setup_, std::nullopt) : std::nullopt;
    if (finished_setup) job.setup_result = std::exchange(setup_result_, std::nullopt);
    try {
      perform(job);
    } catch (const std::exception& failure) {
      report_failure(due, repository, Error::from(failure));
    }
    met_unfinished_start_ = met_unfinished_start_ || std::holds_alternative<Starting>(job.record.step);
    if (job.setup_lease) setup_ = PendingSetup{job.task, std::move(*job.setup_lease)};
    if (job.setup_lease || trial_) agenda_.come_back_to(job.task);
  }

  void perform(Job& job) {
    if (job.task.interrupted) return recover_step(job);
    // While checks run in a task's workspace, it is theirs; whoever runs them settles afterwards.
    if (!turns_.landing_lock() && is_being_checked(project_, job.task.id)) return;
    if (!is_free_of_agent(job.task))
      return job.warn("its agent is still stopping; its runner goes on from there.");
    if (job.task.duty == Duty::Land && !turns_.take_turn_to_land()) return;
    switch (job.task.duty) {
      case Duty::Land:
        trial_ = land(job, std::exchange(check_results_[job.task.id], {}));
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
    if (!job.task.has_workspace || job.task.state == TaskState::Queued) agenda_.pass_over(job.task.id);
  }

  // A runner stops the agent of a task that is no longer running, which may write files until then.
  bool is_free_of_agent(const Task& task) {
    if (task.duty != Duty::Land && task.duty != Duty::Release) return true;
    return sys::wait_until([&] { return !is_agent_alive(project_, task.id); }, 5s);
  }

  bool checkout_is_usable(git::Repository& repository) {
    const auto obstacle = find_checkout_obstacle(project_, repository);
    note_checkout_obstacle(obstacle);
    if (!obstacle.empty()) agenda_.close_checkout();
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
    agenda_.pass_over(due.id);
    Job job(project_, repository, settlement_, due.id);
    agenda_.note_tried(job.task);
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
  Agenda agenda_{project_, options_.stage, options_.task};
  Turns turns_{project_, options_, settlement_, agenda_};
  std::optional<Trial> trial_;
  std::map<TaskId, Json> check_results_;
  std::optional<PendingSetup> setup_;
  std::optional<std::string> setup_result_;
  bool has_left_setup_ = false;
  bool met_unfinished_start_ = false;
};

}  // namespace

Settlement settle(Project& project, const SettleOptions& options) { return Settler(project, options).run(); }

bool is_landing_under_way(Project& project) {
  return GitSession::has_living_holder(project) || has_landing_lock_holder(project);
}

}  // namespace control_room::engine
