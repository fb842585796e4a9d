#include "control_room/settlement/settlement.hpp"

#include <algorithm>
#include <utility>

#include "checks_ahead.hpp"
#include "control_room/landing/approval.hpp"
#include "control_room/landing/undo.hpp"
#include "control_room/notify/outbox.hpp"
#include "control_room/project/git_lock.hpp"
#include "control_room/settlement/requests.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/sys/log.hpp"
#include "control_room/workspace/release.hpp"
#include "control_room/workspace/start.hpp"
#include "control_room/workspace/start_obstacles.hpp"
#include "control_room/workspace/sync.hpp"
#include "control_room/workspace/worktree_setup.hpp"
#include "git_steps.hpp"
#include "waiting.hpp"
#include "withdrawal.hpp"

namespace control_room {
namespace {

using namespace std::chrono_literals;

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
    for (const auto& request : options_.requests) {
      if (moves_base(request.event().kind)) own_landings_.insert(request.task);
    }
    for (const auto task : own_landings_) claim_landing(task);
    if (options_.scope == SettleScope::All || options_.scope == SettleScope::Requests)
      settlement_.applied = apply_pending(project_);
    if (options_.scope == SettleScope::Requests) return;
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
      const auto task = project_.require_task(id);
      const bool stands =
          task.approval_event() != 0 && (waiting_.is_awaited(task) || task.approval_event() == adopted_);
      if (stands) return false;
      agenda_.drop_lease(id, Lease::Landing);
      if (task.approval_event() != 0 && !options_.requests.empty())
        agenda_.hand_on(task);  // a newer approval, which its own process lands
      return true;
    });
    // Try again for our tasks' landing leases, which other processes may have released.
    std::erase_if(own_landings_, [&](TaskId id) {
      const auto own = project_.require_task(id);
      if (own.approval_event() == 0 || !waiting_.is_awaited(own) || !claim_landing(id)) return false;
      complete_approval(project_, own);
      return load_waiting_approval(project_, own).revision.has_value();
    });
  }

  void do_git_work() {
    // Other processes leave their work to whoever holds the lock, so look again after releasing it.
    for (bool goes_on = true; goes_on;) {
      sys::throw_if_interrupted();
      renew_claims();
      const bool is_due = agenda_.find_due().has_value();
      auto lock = is_due ? take_git_lock() : nullptr;
      if (!settlement_.settled) break;
      if (!lock) {
        checks_ahead_.keep_going();
        goes_on = waiting_.goes_on(is_due, setup_task_.has_value());
        continue;
      }
      work_under_lock(*lock);
      lock.reset();
      if (landing_) run_landing();
      if (must_set_up()) set_up();
      waiting_.restart();
      checks_ahead_.note_change();
    }
    // An approval that we leave waiting may have been freed while others still took it for ours.
    const bool leaves_approvals = !claimed_.empty();
    for (const auto task : std::exchange(claimed_, {})) agenda_.drop_lease(task, Lease::Landing);
    if (leaves_approvals && settlement_.settled) pass_on_other_work(std::nullopt);
    if (has_handed_on_) start_delivery(project_, Delivery::AfterSettling);
    if (options_.scope == SettleScope::Start && options_.task) pass_on_other_work(*options_.task);
  }

  // Runs the due jobs until one needs checks, hooks or set-up, which run without the Git lock.
  void work_under_lock(GitLock& lock) {
    while (const auto due = !landing_ && !must_set_up() ? agenda_.find_due() : std::nullopt) {
      sys::throw_if_interrupted();
      lock.announce(activity_of(due->task));
      run_job(*due, lock.repository());
      renew_claims();
    }
  }

  // Slow work that the caller did not ask for goes to a background process.
  bool is_someone_elses(const Task& task) {
    const auto is_reason_to_stay = [&](const LogEntry& request) {
      if (task.git_work != GitWork::Land) return request.task == task.id;
      const auto own = project_.require_task(request.task);
      return own.approval_event() != 0 && waiting_.is_awaited(own) && agenda_.covers(own);
    };
    const auto& requests = options_.requests;
    return !requests.empty() && std::none_of(requests.begin(), requests.end(), is_reason_to_stay);
  }

  void run_landing() {
    const auto [task, pause] = std::exchange(landing_, std::nullopt).value();
    if (is_someone_elses(task)) {
      agenda_.hand_on(task);
      has_handed_on_ = true;
      if (options_.narrate)
        options_.narrate(task.id.text() +
                         " is approved too, and lands in the background if its checks pass.");
    } else if (claim_landing(task.id)) {
      adopted_ = task.git_work_event;
      agenda_.lease(task.id, Lease::Landing).announce("checking " + task.id.text());
      checking_ = task.id;
      checks_ahead_.note_change();
      run_slow_step(project_, settlement_, task.id, task.git_work_event, pause,
                    [&] { checks_ahead_.keep_going(); });
      checking_.reset();
    }
  }

  // Whether this process will land it later, and so may check it now.
  [[nodiscard]] bool is_ours_to_check(const Task& task) const {
    if (task.id == checking_ || !agenda_.covers(task)) return false;
    return claimed_.contains(task.id) ||
           (options_.requests.empty() && !is_leased(project_, task.id, Lease::Landing));
  }

  [[nodiscard]] bool must_set_up() const { return setup_task_ && !setup_result_; }

  void set_up() {
    const auto task = setup_task_.value();
    if (is_someone_elses(task)) {
      agenda_.note_tried(task);
      has_handed_on_ = true;
      return end_setup();
    }
    if (options_.scope == SettleScope::All || options_.task) pass_on_other_work(task.id);
    const auto& lease = agenda_.lease(task.id, Lease::Setup);
    lease.announce("setting up " + task.id.text());
    setup_result_ = run_setup(project_, task.id, lease.child_guard(), options_.progress);
    // If the task's Git work changed during set-up, as after a cancel, discard the result.
    const auto now = project_.require_task(task.id);
    if (!now.interrupted && attempt_of(now) != attempt_of(task)) end_setup();
  }

  void end_setup() {
    agenda_.drop_lease(setup_task_.value().id, Lease::Setup);
    setup_task_.reset();
    setup_result_.reset();
  }

  // Other processes left their work to this one while it held the lock. It is about to be busy for a long
  // time, so it starts a background process for that work.
  void pass_on_other_work(std::optional<TaskId> own) {
    Agenda rest(project_, SettleScope::All, std::nullopt);
    if (own) rest.note_tried(project_.require_task(*own));
    if (rest.find_due()) start_delivery(project_, Delivery::AfterSettling);
  }

  // Null if another process has the lock, or if it cannot be had at all, which ends the settlement.
  std::unique_ptr<GitLock> take_git_lock() {
    try {
      return GitLock::try_open(project_);
    } catch (const std::exception& failure) {
      const auto cause = Error::from(failure);
      if (cause.category() == ErrorCategory::Storage) throw;
      for (const auto& task : project_.load_engaged_tasks()) {
        if (task.git_work == GitWork::Land && !task.interrupted && agenda_.covers(task))
          return_approval_in(project_, settlement_, task.id, task.approval_event(), cause);
      }
      note_checkout_obstacle(cause.message_and_hint());
      settlement_.warnings.push_back(cause.message_and_hint());
      settlement_.settled = false;
      return nullptr;
    }
  }

  void run_job(const Due& due, git::Repository& repository) {
    sys::diagnose("settle", activity_of(due.task));
    agenda_.note_tried(due.task);
    Job job(project_, repository, settlement_, due.task.id);
    if (attempt_of(job.task) != attempt_of(due.task)) return;
    if (setup_task_ && setup_task_->id == job.task.id) {
      job.setup_result = setup_result_;
      end_setup();
    }
    try {
      perform(job, due.is_next);
    } catch (const std::exception& failure) {
      report_failure(due.task, repository, Error::from(failure));
    }
    if (!job.setup_lease) return;
    agenda_.add_lease(job.task.id, Lease::Setup, std::move(*job.setup_lease));
    setup_task_ = job.task;
    if (due.task.git_work == GitWork::Restore) agenda_.come_back_to(due.task);
    agenda_.come_back_to(job.task);
  }

  void land_or_pause(Job& job, bool is_next) {
    const auto task = job.task;
    if (options_.requests.empty()) last_worked_on_ = task.git_work_event;
    auto pause = land(job, is_next);
    if (!pause) return;
    if (std::holds_alternative<AwaitEarlierApproval>(*pause)) return agenda_.hold_back(task);
    landing_ = {task, std::move(*pause)};
    agenda_.come_back_to(task);
  }

  void perform(Job& job, bool is_next) {
    if (job.task.interrupted) return recover_step(job);
    if (!is_free_of_agent(job.task))
      return job.warn("its agent is still stopping; its runner goes on from there.");
    switch (job.task.git_work) {
      case GitWork::Land:
        return land_or_pause(job, is_next);
      case GitWork::Release:
        return release(job);
      case GitWork::Sync:
        return sync(job);
      case GitWork::Resolve:
        return resolve(job);
      case GitWork::SetUp:
        return set_up_again(job);
      case GitWork::Restore:
        return restore(job);
      case GitWork::Start:
        start(job);
        break;
      case GitWork::None:
        if (job.task.has_workspace || job.task.wants_worktree || checkout_is_usable(job.repository))
          start(job);
        break;
    }
    if (!job.task.has_workspace || job.task.state == TaskState::Queued) agenda_.pass_over(job.task.id);
  }

  // Before a landing or a release, waits for the agent to exit, since it may still write files.
  bool is_free_of_agent(const Task& task) {
    if (task.git_work != GitWork::Land && task.git_work != GitWork::Release) return true;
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
    project_.save([&](ProjectRecord& record) { record.checkout_obstacle = obstacle; });
    transaction.commit();
  }

  // A failed sync, resolve or set-up is logged and dropped. A failed landing returns the approval. Other work
  // stays due.
  void report_failure(const Task& due, git::Repository& repository, const Error& cause) {
    if (cause.category() == ErrorCategory::Storage) throw cause;
    agenda_.pass_over(due.id);
    Job job(project_, repository, settlement_, due.id);
    agenda_.note_tried(job.task);
    if (job.task.git_work == GitWork::Sync || job.task.git_work == GitWork::Resolve ||
        job.task.git_work == GitWork::SetUp) {
      return job.conclude(outcome::Failed{cause});
    }
    job.warn(cause.message_and_hint());
    if (job.task.git_work == GitWork::Land)
      return return_approval_in(project_, settlement_, job.task.id, job.task.approval_event(), cause);
    if (job.task.obstacle != cause.message_and_hint())
      job.save([&](TaskEdits&, Task& task) { task.obstacle = cause.message_and_hint(); });
  }

  // The approvals that this process was asked to carry out.
  std::vector<LogEntry> list_own_approvals() {
    auto requests = options_.requests.empty() ? settlement_.applied : options_.requests;
    const auto event = options_.scope == SettleScope::Land
                           ? project_.require_task(options_.task.value()).approval_event()
                           : last_worked_on_;
    if (event != 0) requests.push_back(project_.store().events().load(event));
    std::erase_if(requests, [](const LogEntry& entry) {
      const auto kind = entry.event_kind();
      return !kind || !moves_base(*kind);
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
          tell((request.event_kind() == EventKind::Undo ? "\nThe undo of " : "\nThe approval of ") +
               request.task.text() + " is withdrawn, and nothing landed.");
      }
      if (approvals.empty()) tell("\nInterrupted. `control-room settle` goes on from here.");
      GitLock::try_open(project_);  // takes back any files that were half moved
      for (const auto task : claimed_) agenda_.drop_lease(task, Lease::Landing);
      for (const auto& request : approvals) {
        const auto task = project_.require_task(request.task);
        if (task.git_work != GitWork::Release || task.state == TaskState::Canceled) continue;
        tell("\n" + task.id.text() + " had already landed.");
        const SettleOptions release{
            .scope = SettleScope::Land, .patience = Patience::NeverWait, .task = task.id};
        Settler(project_, release).settle();
      }
      send_what_is_due(project_);
    } catch (const std::exception& failure) {
      tell("warning: " + Error::from(failure).message_and_hint());
    }
    sys::end_by_interrupt();
  }

  Project& project_;
  const SettleOptions& options_;
  Settlement settlement_;
  Agenda agenda_{project_, options_.scope, options_.task};
  Waiting waiting_{project_, options_, settlement_, agenda_};
  ChecksAhead checks_ahead_{project_, [this](const Task& task) { return is_ours_to_check(task); }};
  std::set<TaskId> own_landings_;  // until each has its lease and its revision
  std::optional<TaskId> checking_;
  std::set<TaskId> claimed_;
  std::int64_t adopted_ = 0;         // the approval whose slow work this process last took up
  std::int64_t last_worked_on_ = 0;  // the one that a plain `settle` last worked on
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
  const auto tasks = project.load_engaged_tasks();
  return GitLock::has_living_holder(project) ||
         std::any_of(tasks.begin(), tasks.end(), [&](const Task& task) {
           return task.approval_event() != 0 && is_leased(project, task.id, Lease::Landing);
         });
}

}  // namespace control_room
