#include "control_room/domain/rules.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "control_room/domain/admission.hpp"
#include "control_room/sys/format.hpp"

namespace control_room {
namespace {

using enum TaskState;

// `below` has landed, or is about to be canceled. Only a task that depends on a canceled one goes on waiting
// for it.
void free_tasks_above(TaskEdits& edits, const Task& below) {
  for (const auto id : edits.before().list_standing_on(below.id)) {
    auto& above = edits.edit(id);
    for (const auto lower : below.stands_on) add_stands_on(above, lower);
    if (below.has_landed() || !above.depends_on(below.id)) {
      std::erase(above.stands_on, below.id);
    } else if (above.state == Approved) {
      mark_returned(edits, above);
    }
  }
}

// One event being applied to its task.
class Transition {
 public:
  Transition(TaskEdits& edits, const Event& event, const Circumstances& circumstances)
      : edits_(edits),
        event_(event),
        circumstances_(circumstances),
        task_(edits.edit(event.task)),
        id_(event.task.text()) {}

  Verdict apply() {
    // A request from the task's own thread shows that its brief has arrived.
    if (!circumstances_.from_elsewhere) task_.pending_brief = 0;
    switch (event_.kind) {
        // clang-format off
      case EventKind::Enqueue:          return enqueue();
      case EventKind::Plan:             return become(Planning, Effect::ReturnedToPlanning);
      case EventKind::Run:              return run(WorkspaceMode::Shared);
      case EventKind::RunIsolated:      return run(WorkspaceMode::Isolated);
      case EventKind::Move:             return move();
      case EventKind::AddDependency:    return add_dependency();
      case EventKind::RemoveDependency: return remove_dependency();
      case EventKind::Ask:              return ask();
      case EventKind::Answered:         return answered();
      case EventKind::Model:            return record_model();
      case EventKind::Decide:           return record_decision();
      case EventKind::Review:           return review();
      case EventKind::Rework:           return rework();
      case EventKind::Approve:
      case EventKind::ApproveAndPause:  return approve();
      case EventKind::Cancel:
      case EventKind::Exclude:          return cancel();
      case EventKind::Block:            return block();
      case EventKind::Resume:           return resume();
      case EventKind::Reopen:           return reopen();
      case EventKind::Sync:             return assign(GitWork::Sync, Effect::Synced);
      case EventKind::Card:             return record_card();
      case EventKind::Undo:             return undo();
      case EventKind::Resolve:          break;
        // clang-format on
    }
    return assign(GitWork::Resolve, Effect::Resolved);
  }

 private:
  Effect become(TaskState state, Effect effect) {
    edits_.set_state(task_, state);
    return effect;
  }

  Effect assign(GitWork git_work, Effect effect) {
    // A start reuses any workspace that the task still has, so that must not be released.
    if (git_work == GitWork::Start) task_.drop_git_work(GitWork::Release);
    task_.add_git_work(git_work, event_.sequence);
    return effect;
  }

  Refusal withdraw_approval() {
    if (task_.state != Approved) return std::nullopt;
    if (circumstances_.is_landing) {
      return Error(ErrorCode::AlreadyLanding,
                   "It is too late to withdraw the approval of " + id_ + ": the base is taking its commit.",
                   "`control-room settle` finishes that, and `git revert` takes a commit back.");
    }
    mark_returned(edits_, task_);
    return std::nullopt;
  }

  Verdict enqueue() {
    const auto effect = become(Queued, task_.state == Queued ? Effect::Reenqueued : Effect::Enqueued);
    task_.wants_worktree = event_.wants_worktree;
    if (event_.after) {
      edits_.queue().put_after(task_.id, *event_.after);
    } else {
      edits_.queue().put_last(task_.id);
    }
    return effect;
  }

  Verdict run(WorkspaceMode requested) {
    const bool isolated = requested == WorkspaceMode::Isolated;
    if (task_.state == Running) {
      const Effect effect = isolated ? Effect::RunIsolatedAlreadyActive : Effect::RunNowAlreadyActive;
      return circumstances_.workspace_missing ? assign(GitWork::Start, effect) : effect;
    }

    const auto mode = mode_for(task_, requested);
    if (auto refusal = admit_start(mode)) return *refusal;

    const bool was_queued = task_.state == Queued;
    edits_.set_state(task_, Queued);
    edits_.queue().put_at(task_.id, 1);
    task_.mode = mode;
    if (isolated) return assign(GitWork::Start, Effect::RunIsolatedRequested);
    return assign(GitWork::Start, was_queued ? Effect::RunNowPrioritized : Effect::RunNowEnqueued);
  }

  Refusal admit_start(WorkspaceMode mode) {
    if (const auto unmet = edits_.before().load_unmet_dependencies(task_); !unmet.empty()) {
      const auto first = unmet.front().id.text();
      return Error(
          ErrorCode::DependenciesPending,
          sys::format("{} depends on {}, which is {}.", id_, first, name_of(unmet.front().state)),
          sys::format("Enqueue it to wait, or run `control-room depend {} --remove {}`.", id_, first));
    }
    const auto occupant = edits_.before().find_checkout_occupant();
    if (mode == WorkspaceMode::Shared && occupant && occupant->id != task_.id) {
      return Error(
          ErrorCode::CheckoutBusy, occupant->id.text() + " is using the shared checkout.",
          sys::format("Enqueue {0} to wait, or start it with `control-room run {0} --isolated`.", id_));
    }
    if (!circumstances_.start_obstacle.empty()) {
      return Error(ErrorCode::CannotStart, cannot_start(task_.id, circumstances_.start_obstacle),
                   "Put that right and run it again, or enqueue it to wait.");
    }
    return std::nullopt;
  }

  Verdict move() {
    auto& queue = edits_.queue();
    if (event_.before) {
      queue.put_before(task_.id, *event_.before);
    } else if (event_.after) {
      queue.put_after(task_.id, *event_.after);
    } else if (const auto position = event_.position.value_or(1); position <= queue.waiting_count()) {
      queue.put_at(task_.id, position);
    } else {
      return Error(ErrorCode::PositionOutOfRange, sys::format("There is no waiting position {}.", position),
                   sys::format("Choose one from 1 to {}.", queue.waiting_count()));
    }
    return Effect::Moved;
  }

  bool depends_on_this_task(TaskId start) {
    std::set<TaskId> seen{start};
    for (std::vector<TaskId> open{start}; !open.empty();) {
      const auto current = edits_.before().require_task(open.back());
      open.pop_back();
      for (const auto next : current.dependencies) {
        if (next == task_.id) return true;
        if (seen.insert(next).second) open.push_back(next);
      }
    }
    return false;
  }

  Verdict add_dependency() {
    const auto other = edits_.before().require_task(event_.dependency.value());
    auto& dependencies = task_.dependencies;
    const auto place = std::lower_bound(dependencies.begin(), dependencies.end(), other.id);
    if (place != dependencies.end() && *place == other.id) return Effect::DependencyAlreadyPresent;
    if (other.state == Canceled) {
      return Error(ErrorCode::DependencyCanceled, other.id.text() + " is canceled, so it will never be done.",
                   next_step(other));
    }
    if (depends_on_this_task(other.id)) {
      return Error(ErrorCode::DependencyCycle,
                   sys::format("{} already depends on {}, so this would make a cycle.", other.id.text(), id_),
                   "Remove one of those dependencies first, with `control-room depend --remove`.");
    }
    dependencies.insert(place, other.id);
    // Setting the state again drops any pending request to start, since the new dependency is not done.
    if (task_.state == Queued && other.state != Done) edits_.set_state(task_, Queued);
    return Effect::DependencyAdded;
  }

  Verdict remove_dependency() {
    const auto other = event_.dependency.value();
    const auto removed = std::erase(task_.dependencies, other) + std::erase(task_.stands_on, other);
    return removed > 0 ? Effect::DependencyRemoved : Effect::DependencyAlreadyAbsent;
  }

  Verdict ask() {
    return std::exchange(task_.awaiting_user, true) ? Effect::UserInputAlreadyRequested
                                                    : Effect::UserInputRequested;
  }

  Verdict answered() {
    return std::exchange(task_.awaiting_user, false) ? Effect::UserInputReceived
                                                     : Effect::UserInputAlreadyReceived;
  }

  Verdict record_model() {
    auto& notes = edits_.edit_notes(task_.id);
    notes.final_model = change_model(notes.final_model, event_.payload);
    if (notes.baseline_model.empty()) notes.baseline_model = notes.final_model;
    return Effect::MentalModelRecorded;
  }

  Verdict record_card() {
    auto& card = edits_.edit_notes(task_.id).card;
    card = change_card(card, event_.payload);
    return Effect::CardRecorded;
  }

  Verdict record_decision() {
    auto& notes = edits_.edit_notes(task_.id);
    auto decision = read_decision(event_.payload);
    if (!decision.supersedes.empty()) {
      const auto earlier = find_decision(notes, decision.supersedes);
      const auto replaces_earlier = [&](const Decision& other) {
        return find_decision(notes, other.supersedes) == earlier;
      };
      if (!earlier || std::any_of(notes.decisions.begin(), notes.decisions.end(), replaces_earlier)) {
        return Error(ErrorCode::UnknownDecision,
                     sys::format("{} has no current decision {}.", id_, decision.supersedes),
                     sys::format("`control-room status {}` lists its decisions.", id_));
      }
      decision.supersedes = decision_id(*earlier);
    }
    notes.decisions.push_back(std::move(decision));
    return Effect::DecisionRecorded;
  }

  Verdict review() {
    if (task_.has_chat() && edits_.before().load_notes(task_.id).baseline_model.empty()) {
      return Error(ErrorCode::MentalModelRequired, id_ + " has no mental model to review against.",
                   "Record one with `control-room model`, then ask for review again.");
    }
    const bool again = task_.state == Review;
    if (!event_.subject.empty()) task_.proposed_subject = event_.subject;
    task_.includes_preexisting = event_.files.includes_preexisting;
    if (!again) task_.review_event = event_.sequence;
    return become(Review, again ? Effect::ReviewAlreadyRecorded : Effect::ReviewReady);
  }

  Verdict rework() {
    const bool was_stopped = task_.state == Blocked || task_.state == Approved;
    if (auto refusal = withdraw_approval()) return *refusal;
    if (task_.state == Blocked) {
      if (auto resumed = resume(); resumed.refusal) return resumed;
    }
    if (task_.state == Queued) return Effect::Resumed;  // it reads the text when it starts
    const auto effect = task_.state == Running && !was_stopped ? Effect::ReworkAlreadyStarted
                                                               : become(Running, Effect::ReworkStarted);
    if (effect == Effect::ReworkStarted) task_.includes_preexisting = false;
    if (!event_.summary.empty() && !circumstances_.from_own_thread) {
      task_.awaiting_user = false;  // the text is also the answer to any question
      if (task_.has_chat()) task_.pending_brief = event_.sequence;
    }
    return effect;
  }

  Verdict approve() {
    if (!task_.is_at_work() || (task_.state == Approved && circumstances_.repeats_approval))
      return Effect::ApprovalAlreadyRecorded;
    if (auto refusal = withdraw_approval()) return *refusal;
    if (!event_.subject.empty()) task_.proposed_subject = event_.subject;
    edits_.set_state(task_, Approved);
    return assign(GitWork::Land, Effect::Approved);
  }

  Verdict cancel() {
    if (task_.state == Canceled) return Effect::CancellationAlreadyRecorded;
    if (auto refusal = withdraw_approval()) return *refusal;
    free_tasks_above(edits_, task_);
    edits_.set_state(task_, Canceled);
    task_.conflicted = false;
    task_.later_git_work.clear();
    task_.finish_git_work();
    return assign(task_.has_workspace ? GitWork::Release : GitWork::None, Effect::Canceled);
  }

  Verdict block() {
    if (task_.state == Blocked) return Effect::BlockAlreadyRecorded;
    if (auto refusal = withdraw_approval()) return *refusal;
    edits_.set_state(task_, Blocked);
    task_.blocked_reason = event_.reason;
    return Effect::Blocked;
  }

  Verdict resume() {
    if (task_.state == Paused) {
      reopen();
    } else {
      const auto state = task_.prior_state.value_or(Queued);
      if (const auto next = state != Queued && task_.mode == WorkspaceMode::Shared
                                ? edits_.before().find_checkout_occupant()
                                : std::nullopt) {
        return Error(ErrorCode::CheckoutBusy, next->id.text() + " is about to start in the shared checkout.",
                     "Run `control-room settle`, then resume " + id_ + " again; it goes on in a worktree.");
      }
      edits_.set_state(task_, state);
      // It was resumed from outside its thread, so the thread gets a brief.
      if (state == Running && circumstances_.from_elsewhere && task_.has_chat())
        task_.pending_brief = event_.sequence;
      if (task_.conflicted) task_.add_git_work(GitWork::Sync, event_.sequence);
    }
    return Effect::Resumed;
  }

  Verdict undo() {
    return task_.is_being_undone() ? Effect::UndoAlreadyRecorded
                                   : assign(GitWork::Land, Effect::UndoRecorded);
  }

  Verdict reopen() {
    if (task_.state != Canceled) task_.proposed_subject.clear();  // it has been used
    task_.includes_preexisting = false;
    task_.approved_commit = task_.landed_commit = {};
    if (!task_.has_workspace) task_.base_commit = {};
    return become(Planning, Effect::Reopened);
  }

  TaskEdits& edits_;
  const Event& event_;
  const Circumstances& circumstances_;
  Task& task_;
  std::string id_;
};

}  // namespace

Verdict apply(TaskEdits& edits, const Event& event, const Circumstances& circumstances) {
  if (auto refusal = admit(edits.before(), event)) return *refusal;
  return Transition(edits, event, circumstances).apply();
}

bool is_free_to_start(TaskSource& source, const Task& task) {
  const auto unmet = source.load_unmet_dependencies(task);
  return std::all_of(unmet.begin(), unmet.end(), [&](const Task& other) {
    return std::binary_search(task.stands_on.begin(), task.stands_on.end(), other.id);
  });
}

void add_stands_on(Task& task, TaskId other) {
  const auto place = std::lower_bound(task.stands_on.begin(), task.stands_on.end(), other);
  if (place == task.stands_on.end() || *place != other) task.stands_on.insert(place, other);
}

void mark_started(TaskEdits& edits, Task& task) {
  task.has_workspace = true;
  edits.set_state(task, Running);
}

void mark_landed(TaskEdits& edits, Task& task, EventKind approval) {
  edits.set_state(task, approval == EventKind::ApproveAndPause ? Paused : Done);
  free_tasks_above(edits, task);
  task.conflicted = false;
  task.latest_revision = task.reviewed_revision = 0;
  task.drop_git_work(GitWork::Land);
  task.add_git_work(GitWork::Release, task.git_work_event);
}

void mark_returned(TaskEdits& edits, Task& task) {
  if (task.state == Approved) edits.set_state(task, task.prior_state.value_or(Review));
  task.drop_git_work(GitWork::Land);
}

void mark_undone(TaskEdits& edits, Task& task) {
  task.has_workspace = true;
  task.mode = WorkspaceMode::Isolated;
  task.approved_commit = task.landed_commit = {};
  task.review_event = task.git_work_event;
  edits.set_state(task, Review);
  task.drop_git_work(GitWork::Land);
  task.add_git_work(GitWork::Restore, task.review_event);
}

void mark_sent_back(TaskEdits& edits, Task& task) {
  edits.set_state(task, Running);
  task.drop_git_work(GitWork::Land);
}

void mark_conflicted(TaskEdits& edits, Task& task, std::string reason) {
  edits.set_state(task, Running);
  edits.set_state(task, Blocked);
  task.blocked_reason = std::move(reason);
  task.conflicted = true;
  task.drop_git_work(GitWork::Land);
}

WorkspaceMode mode_for(const Task& task, WorkspaceMode requested) {
  if (task.has_workspace) return task.mode;
  return task.agent.empty() && !task.wants_worktree ? requested : WorkspaceMode::Isolated;
}

}  // namespace control_room
