#include "control_room/engine/settlement.hpp"

#include <algorithm>
#include <utility>

#include "control_room/engine/leases.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/engine/requests.hpp"
#include "control_room/sys/clock.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/sys/log.hpp"
#include "furnishing.hpp"
#include "git_session.hpp"
#include "landing.hpp"
#include "move_aside.hpp"
#include "release.hpp"
#include "start.hpp"
#include "start_obstacles.hpp"
#include "sync.hpp"
#include "waiting.hpp"
#include "withdrawal.hpp"

namespace control_room::engine {
namespace {

using namespace std::chrono_literals;

void recover_step(Job& job) {
  const auto step = job.record.step;
  if (const auto* starting = std::get_if<Starting>(&step)) return recover_start(job, *starting);
  if (const auto* shifting = std::get_if<Shifting>(&step)) return recover_shift(job, *shifting);
  if (const auto* leaving = std::get_if<Leaving>(&step)) return finish_leaving(job, *leaving);
  if (const auto* committing = std::get_if<Committing>(&step)) return end_committing(job, *committing);
  if (const auto* advancing = std::get_if<Advancing>(&step)) return recover_advance(job, *advancing);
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
    case Duty::SetUp:   return "setting up " + id;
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
    try {
      settle();
    } catch (const sys::Interrupted&) {
      stop();
    }
    return std::move(settlement_);
  }

 private:
  struct PausedLanding {
    Task task;
    Pause pause;
  };

  void settle() {
    settlement_.progress = options_.progress;
    if (options_.request && is_approval(options_.request->event().kind))
      claim_landing(options_.request->task);
    if (options_.stage == Stage::All || options_.stage == Stage::Requests)
      settlement_.applied = apply_pending(project_);
    if (options_.stage == Stage::Requests) return;
    waiting_.note_what_is_awaited();
    do_git_work();
    waiting_.adopt_outcomes();
  }

  // An approval is landed by the process that asked for it, with that user's terminal and environment.
  bool claim_landing(TaskId task) {
    if (!agenda_.take_lease(task, Lease::Landing)) return false;
    if (claimed_.insert(task).second) agenda_.lease(task, Lease::Landing).announce("landing " + task.text());
    return true;
  }

  void renew_claims() {
    std::erase_if(claimed_, [&](TaskId id) {
      const auto task = project_.store().require_task(id);
      const bool stands = task.state == TaskState::Approved &&
                          (waiting_.is_awaited(task) || task.approval_event() == adopted_);
      if (stands) return false;
      agenda_.drop_lease(id, Lease::Landing);
      if (task.state == TaskState::Approved && options_.request)
        agenda_.hand_on(task);  // to whoever replaced it
      return true;
    });
    // The process that had it may have let go since we asked.
    if (options_.request && is_approval(options_.request->event().kind)) {
      const auto own = project_.store().require_task(options_.request->task);
      if (own.state == TaskState::Approved && waiting_.is_awaited(own) && claim_landing(own.id))
        complete_approval(project_, own);
    }
  }

  void do_git_work() {
    // Looking again after letting go of the lock finds what others left to us while we held it.
    for (bool goes_on = true; goes_on;) {
      sys::throw_if_interrupted();
      renew_claims();
      const bool is_due = agenda_.find_due().has_value();
      auto session = is_due ? open_session() : nullptr;
      if (!settlement_.settled) break;
      if (!session) {
        goes_on = waiting_.goes_on(is_due, setup_task_.has_value());
        continue;
      }
      work_under_lock(*session);
      session.reset();
      if (landing_) run_landing();
      if (must_set_up()) set_up();
      waiting_.restart();
    }
    for (const auto task : std::exchange(claimed_, {})) agenda_.drop_lease(task, Lease::Landing);
    if (has_handed_on_) dispatch_courier(project_, Errand::SettleAndDeliver);
    if (options_.stage == Stage::Start && options_.task) pass_on_other_work(*options_.task);
  }

  // Stops early for checks or a set-up, which run outside it.
  void work_under_lock(GitSession& session) {
    while (const auto due = !landing_ && !must_set_up() ? agenda_.find_due() : std::nullopt) {
      sys::throw_if_interrupted();
      session.announce(activity_of(due->task));
      attend(*due, session.repository());
      renew_claims();
    }
  }

  // Whoever only asked for something else is not made to wait for slow work.
  bool is_someone_elses(const Task& task) {
    if (!options_.request || (options_.request->task == task.id && task.duty != Duty::Land)) return false;
    const auto own = project_.store().require_task(options_.request->task);
    return task.duty != Duty::Land || own.state != TaskState::Approved || !waiting_.is_awaited(own);
  }

  void run_landing() {
    const auto [task, pause] = std::exchange(landing_, std::nullopt).value();
    if (is_someone_elses(task)) {
      agenda_.hand_on(task);
      has_handed_on_ = true;
    } else if (claim_landing(task.id)) {
      adopted_ = task.duty_event;
      agenda_.lease(task.id, Lease::Landing).announce("checking " + task.id.text());
      work_through(project_, settlement_, task.id, task.duty_event, pause);
    }
  }

  [[nodiscard]] bool must_set_up() const { return setup_task_ && !setup_result_; }

  void set_up() {
    const auto task = setup_task_.value();
    if (is_someone_elses(task)) {
      agenda_.note_tried(task);
      has_handed_on_ = true;
      return end_setup();
    }
    if (options_.stage == Stage::All || options_.task) pass_on_other_work(task.id);
    const auto& lease = agenda_.lease(task.id, Lease::Setup);
    lease.announce("setting up " + task.id.text());
    setup_result_ = run_setup(project_, task.id, lease.child_guard(), options_.progress);
    // The task may have been canceled meanwhile, and then no step is left to take the result.
    const auto now = project_.store().require_task(task.id);
    if (!now.interrupted && attempt_of(now) != attempt_of(task)) end_setup();
  }

  void end_setup() {
    agenda_.drop_lease(setup_task_.value().id, Lease::Setup);
    setup_task_.reset();
    setup_result_.reset();
  }

  // Others have left their work to us, since we held the lock, and we are about to be busy for a long time.
  void pass_on_other_work(TaskId own) {
    Agenda rest(project_, Stage::All, std::nullopt);
    rest.note_tried(project_.store().require_task(own));
    if (rest.find_due()) dispatch_courier(project_, Errand::SettleAndDeliver);
  }

  // Null if another process has the lock, or if it cannot be had at all, which ends the settlement.
  std::unique_ptr<GitSession> open_session() {
    try {
      return GitSession::try_open(project_);
    } catch (const std::exception& failure) {
      const auto cause = Error::from(failure);
      if (cause.code().starts_with("STATE_")) throw;
      for (const auto& task : project_.store().load_engaged_tasks()) {
        if (task.duty == Duty::Land && !task.interrupted && agenda_.covers(task))
          give_back(project_, settlement_, task.id, task.approval_event(), cause);
      }
      note_checkout_obstacle(cause.message_and_hint());
      settlement_.warnings.push_back(cause.message_and_hint());
      settlement_.settled = false;
      return nullptr;
    }
  }

  void attend(const Due& due, git::Repository& repository) {
    sys::diagnose("settle", activity_of(due.task));
    agenda_.note_tried(due.task);
    Job job(project_, repository, settlement_, due.task.id);
    if (attempt_of(job.task) != attempt_of(due.task)) return;
    if (setup_task_ && setup_task_->id == job.task.id) {
      job.setup_result = setup_result_;
      end_setup();
    }
    try {
      perform(job, due.has_turn);
    } catch (const std::exception& failure) {
      report_failure(due.task, repository, Error::from(failure));
    }
    if (!job.setup_lease) return;
    agenda_.add_lease(job.task.id, Lease::Setup, std::move(*job.setup_lease));
    setup_task_ = job.task;
    agenda_.come_back_to(job.task);
  }

  void land_or_pause(Job& job, bool has_turn) {
    const auto task = job.task;
    if (!options_.request) in_hand_ = task.duty_event;
    auto pause = land(job, has_turn);
    if (!pause) return;
    if (std::holds_alternative<AwaitTurn>(*pause)) return agenda_.hold_back(task);
    landing_ = {task, std::move(*pause)};
    agenda_.come_back_to(task);
  }

  void perform(Job& job, bool has_turn) {
    if (job.task.interrupted) return recover_step(job);
    if (!is_free_of_agent(job.task))
      return job.warn("its agent is still stopping; its runner goes on from there.");
    switch (job.task.duty) {
      case Duty::Land:
        return land_or_pause(job, has_turn);
      case Duty::Release:
        return release(job);
      case Duty::Sync:
        return sync(job);
      case Duty::Resolve:
        return resolve(job);
      case Duty::SetUp:
        return set_up_again(job);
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
    if (job.task.duty == Duty::Sync || job.task.duty == Duty::Resolve || job.task.duty == Duty::SetUp) {
      return job.conclude(outcome::failed, {{"error", describe_error(cause)}});
    }
    job.warn(cause.message_and_hint());
    if (job.task.duty == Duty::Land)
      return give_back(project_, settlement_, job.task.id, job.task.approval_event(), cause);
    if (job.task.obstacle != cause.message_and_hint())
      job.save([&](Ledger&, Task& task) { task.obstacle = cause.message_and_hint(); });
  }

  // The approvals that this process was asked to carry out.
  std::vector<store::LogEntry> list_own_approvals() {
    auto requests = options_.request ? std::vector{*options_.request} : settlement_.applied;
    const auto event = options_.stage == Stage::Land
                           ? project_.store().require_task(options_.task.value()).approval_event()
                           : in_hand_;
    if (event != 0) requests.push_back(project_.store().events().load(event));
    std::erase_if(requests, [](const store::LogEntry& entry) {
      const auto* spec = find_event_spec(entry.kind);
      return spec == nullptr || !is_approval(spec->kind);
    });
    return requests;
  }

  // Ctrl-C. Anything but an approval stays due, as it would after a crash.
  [[noreturn]] void stop() {
    sys::acknowledge_interrupt();
    const auto tell = [&](const std::string& text) {
      if (options_.narrate) options_.narrate(text);
    };
    try {
      const auto approvals = list_own_approvals();
      for (const auto& request : approvals) {
        if (withdraw_approval(project_, request))
          tell("\nThe approval of " + request.task.text() + " is withdrawn, and nothing landed.");
      }
      if (approvals.empty()) tell("\nInterrupted. `control-room settle` goes on from here.");
      GitSession::try_open(project_);  // takes back any files that were half moved
      for (const auto task : claimed_) agenda_.drop_lease(task, Lease::Landing);
      for (const auto& request : approvals) {
        const auto task = project_.store().require_task(request.task);
        if (task.duty != Duty::Release || task.state == TaskState::Canceled) continue;
        tell("\n" + task.id.text() + " had already landed.");
        const SettleOptions release{.stage = Stage::Land, .patience = Patience::NeverWait, .task = task.id};
        Settler(project_, release).settle();
      }
      dispatch_what_is_due(project_);
    } catch (const std::exception& failure) {
      tell("warning: " + Error::from(failure).message_and_hint());
    }
    sys::end_by_interrupt();
  }

  Project& project_;
  const SettleOptions& options_;
  Settlement settlement_;
  Agenda agenda_{project_, options_.stage, options_.task};
  Waiting waiting_{project_, options_, settlement_, agenda_};
  std::set<TaskId> claimed_;
  std::int64_t adopted_ = 0;  // the approval whose slow work this process last took up
  std::int64_t in_hand_ = 0;  // the one that a plain `settle` last worked on
  std::optional<PausedLanding> landing_;
  std::optional<Task> setup_task_;
  std::optional<std::string> setup_result_;
  bool has_handed_on_ = false;
};

}  // namespace

Settlement settle(Project& project, const SettleOptions& options) {
  const sys::InterruptGuard guard;
  return Settler(project, options).run();
}

bool is_landing_under_way(Project& project) {
  const auto tasks = project.store().load_engaged_tasks();
  return GitSession::has_living_holder(project) ||
         std::any_of(tasks.begin(), tasks.end(), [&](const Task& task) {
           return task.state == TaskState::Approved && is_leased(project, task.id, Lease::Landing);
         });
}

}  // namespace control_room::engine
