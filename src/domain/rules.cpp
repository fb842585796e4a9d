#include "control_room/domain/rules.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "control_room/sys/error.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

using enum TaskState;

// One event being applied to its task.
class Transition {
 public:
  Transition(Ledger& ledger, const Event& event, const Facts& facts)
      : ledger_(ledger),
        event_(event),
        facts_(facts),
        task_(ledger.edit(event.task)),
        id_(event.task.text()) {}

  std::string_view apply() {
    if (!facts_.from_elsewhere) task_.pending_brief = 0;  // a task that speaks has heard its brief
    switch (event_.kind) {
        // clang-format off
      case EventKind::Enqueue:          return enqueue();
      case EventKind::Plan:             return become(Planning, "RETURNED_TO_PLANNING");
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
      case EventKind::Sync:             return assign(Duty::Sync, "SYNCED");
      case EventKind::Card:             return record_card();
      case EventKind::Resolve:          break;
        // clang-format on
    }
    return assign(Duty::Resolve, "RESOLVED");
  }

 private:
  [[nodiscard]] std::string field(std::string_view key) const { return field_text(event_.payload, key); }
  [[nodiscard]] bool has(std::string_view key) const { return event_.payload.contains(key); }

  std::string_view become(TaskState state, std::string_view action) {
    ledger_.set_state(task_, state);
    return action;
  }

  std::string_view assign(Duty duty, std::string_view action) {
    // A start takes up whatever workspace the task still has.
    if (duty == Duty::Start) task_.drop_duties(Duty::Release);
    task_.add_duty(duty, event_.sequence);
    return action;
  }

  void withdraw_approval() {
    if (task_.state != Approved) return;
    if (facts_.is_landing) {
      throw Error("ALREADY_LANDING",
                  "It is too late to withdraw the approval of " + id_ + ": the base is taking its commit.",
                  "`control-room settle` finishes that, and `git revert` takes a commit back.");
    }
    mark_returned(ledger_, task_);
  }

  std::string_view enqueue() {
    const auto action = become(Queued, task_.state == Queued ? "REENQUEUED" : "ENQUEUED");
    if (has("afterTaskId")) {
      ledger_.queue().put_after(task_.id, TaskId::require(field("afterTaskId")));
    } else {
      ledger_.queue().put_last(task_.id);
    }
    return action;
  }

  std::string_view run(WorkspaceMode requested) {
    const bool isolated = requested == WorkspaceMode::Isolated;
    if (task_.state == Running) {
      const std::string_view action = isolated ? "RUN_ISOLATED_ALREADY_ACTIVE" : "RUN_NOW_ALREADY_ACTIVE";
      return facts_.workspace_missing ? assign(Duty::Start, action) : action;
    }

    const auto mode = mode_for(task_, requested);
    require_startable(mode);

    const bool was_queued = task_.state == Queued;
    ledger_.set_state(task_, Queued);
    ledger_.queue().put_at(task_.id, 1);
    task_.mode = mode;
    if (isolated) return assign(Duty::Start, "RUN_ISOLATED_REQUESTED");
    return assign(Duty::Start, was_queued ? "RUN_NOW_PRIORITIZED" : "RUN_NOW_ENQUEUED");
  }

  void require_startable(WorkspaceMode mode) {
    if (const auto unmet = ledger_.before().load_unmet_dependencies(task_); !unmet.empty()) {
      const auto first = unmet.front().id.text();
      throw Error(
          "DEPENDENCIES_PENDING",
          fmt::format("{} depends on {}, which is {}.", id_, first, name_of(unmet.front().state)),
          fmt::format("Enqueue it to wait, or run `control-room depend {} --remove {}`.", id_, first));
    }
    const auto occupant = ledger_.before().find_checkout_occupant();
    if (mode == WorkspaceMode::Shared && occupant && occupant->id != task_.id) {
      throw Error(
          "CHECKOUT_BUSY", occupant->id.text() + " is using the shared checkout.",
          fmt::format("Enqueue {0} to wait, or start it with `control-room run {0} --isolated`.", id_));
    }
    if (!facts_.start_obstacle.empty()) {
      throw Error("CANNOT_START", cannot_start(task_.id, facts_.start_obstacle),
                  "Put that right and run it again, or enqueue it to wait.");
    }
  }

  std::string_view move() {
    auto& queue = ledger_.queue();
    if (has("beforeTaskId")) {
      queue.put_before(task_.id, TaskId::require(field("beforeTaskId")));
    } else if (has("afterTaskId")) {
      queue.put_after(task_.id, TaskId::require(field("afterTaskId")));
    } else if (const auto position = parse_positive(field("position")).value_or(1);
               position <= queue.waiting_count()) {
      queue.put_at(task_.id, position);
    } else {
      throw Error("POSITION_OUT_OF_RANGE", fmt::format("There is no waiting position {}.", position),
                  fmt::format("Choose one from 1 to {}.", queue.waiting_count()));
    }
    return "MOVED";
  }

  bool depends_on_this_task(TaskId start) {
    std::set<TaskId> seen{start};
    for (std::vector<TaskId> open{start}; !open.empty();) {
      const auto current = ledger_.before().require_task(open.back());
      open.pop_back();
      for (const auto next : current.dependencies) {
        if (next == task_.id) return true;
        if (seen.insert(next).second) open.push_back(next);
      }
    }
    return false;
  }

  std::string_view add_dependency() {
    const auto other = ledger_.before().require_task(TaskId::require(field("dependencyTaskId")));
    auto& dependencies = task_.dependencies;
    const auto place = std::lower_bound(dependencies.begin(), dependencies.end(), other.id);
    if (place != dependencies.end() && *place == other.id) return "DEPENDENCY_ALREADY_PRESENT";
    if (other.state == Canceled) {
      throw Error("DEPENDENCY_CANCELED", other.id.text() + " is canceled, so it will never be done.",
                  next_step(other));
    }
    if (depends_on_this_task(other.id)) {
      throw Error("DEPENDENCY_CYCLE",
                  fmt::format("{} already depends on {}, so this would make a cycle.", other.id.text(), id_),
                  "Remove one of those dependencies first, with `control-room depend --remove`.");
    }
    dependencies.insert(place, other.id);
    // It may no longer be free to start at once.
    if (task_.state == Queued && other.state != Done) ledger_.set_state(task_, Queued);
    return "DEPENDENCY_ADDED";
  }

  std::string_view remove_dependency() {
    const bool removed = std::erase(task_.dependencies, TaskId::require(field("dependencyTaskId"))) > 0;
    return removed ? "DEPENDENCY_REMOVED" : "DEPENDENCY_ALREADY_ABSENT";
  }

  std::string_view ask() {
    return std::exchange(task_.awaiting_user, true) ? "USER_INPUT_ALREADY_REQUESTED" : "USER_INPUT_REQUESTED";
  }

  std::string_view answered() {
    return std::exchange(task_.awaiting_user, false) ? "USER_INPUT_RECEIVED" : "USER_INPUT_ALREADY_RECEIVED";
  }

  std::string_view record_model() {
    auto& notes = ledger_.edit_notes(task_.id);
    if (notes.baseline_model.empty()) notes.baseline_model = event_.payload;
    for (const auto& [key, value] : event_.payload) notes.final_model[key] = value;
    return "MENTAL_MODEL_RECORDED";
  }

  std::string_view record_card() {
    auto& card = ledger_.edit_notes(task_.id).card;
    for (const auto& [key, value] : event_.payload) card[key] = value;
    std::erase_if(card, [](const auto& each) { return each.second.empty(); });
    return "CARD_RECORDED";
  }

  std::string_view record_decision() {
    auto& notes = ledger_.edit_notes(task_.id);
    auto decision = event_.payload;
    decision.try_emplace("status", "active");
    if (has("supersedesDecisionId")) {
      const auto earlier = find_decision(notes, field("supersedesDecisionId"));
      const auto replaces_earlier = [&](const Fields& other) {
        return find_decision(notes, field_text(other, "supersedesDecisionId")) == earlier;
      };
      if (!earlier || std::any_of(notes.decisions.begin(), notes.decisions.end(), replaces_earlier)) {
        throw Error("UNKNOWN_DECISION",
                    fmt::format("{} has no current decision {}.", id_, field("supersedesDecisionId")),
                    fmt::format("`control-room status {}` lists its decisions.", id_));
      }
      decision["supersedesDecisionId"] = decision_id(*earlier);
    }
    notes.decisions.push_back(std::move(decision));
    return "DECISION_RECORDED";
  }

  std::string_view review() {
    if (task_.has_chat() && ledger_.before().load_notes(task_.id).baseline_model.empty()) {
      throw Error("MENTAL_MODEL_REQUIRED", id_ + " has no mental model to review against.",
                  "Record one with `control-room model`, then ask for review again.");
    }
    const bool again = task_.state == Review;
    if (has("commitMessage")) task_.proposed_subject = field("commitMessage");
    task_.includes_preexisting = has("includePreexisting");
    return become(Review, again ? "REVIEW_ALREADY_RECORDED" : "REVIEW_READY");
  }

  std::string_view rework() {
    const bool was_stopped = task_.state == Blocked || task_.state == Approved;
    withdraw_approval();
    if (task_.state == Blocked) resume();
    if (task_.state == Queued) return "RESUMED";  // it reads the text when it starts
    const auto action =
        task_.state == Running && !was_stopped ? "REWORK_ALREADY_STARTED" : become(Running, "REWORK_STARTED");
    if (action == "REWORK_STARTED") task_.includes_preexisting = false;
    if (has("summary") && !facts_.from_own_thread) {
      task_.awaiting_user = false;  // the text is also the answer to any question
      if (task_.has_chat()) task_.pending_brief = event_.sequence;
    }
    return action;
  }

  std::string_view approve() {
    if (!task_.is_at_work() || (task_.state == Approved && facts_.repeats_approval))
      return "APPROVAL_ALREADY_RECORDED";
    withdraw_approval();
    if (has("commitMessage")) task_.proposed_subject = field("commitMessage");
    ledger_.set_state(task_, Approved);
    return assign(Duty::Land, "APPROVED");
  }

  std::string_view cancel() {
    if (task_.state == Canceled) return "CANCELLATION_ALREADY_RECORDED";
    withdraw_approval();
    ledger_.set_state(task_, Canceled);
    task_.conflicted = false;
    task_.later_duties.clear();
    task_.finish_duty();
    return assign(task_.has_workspace ? Duty::Release : Duty::None, "CANCELED");
  }

  std::string_view block() {
    if (task_.state == Blocked) return "BLOCK_ALREADY_RECORDED";
    withdraw_approval();
    ledger_.set_state(task_, Blocked);
    task_.blocked_reason = field("reason");
    return "BLOCKED";
  }

  std::string_view resume() {
    if (task_.state == Paused) {
      reopen();
    } else {
      const auto state = task_.prior_state.value_or(Queued);
      if (const auto next = state != Queued && task_.mode == WorkspaceMode::Shared
                                ? ledger_.before().find_checkout_occupant()
                                : std::nullopt) {
        throw Error("CHECKOUT_BUSY", next->id.text() + " is about to start in the shared checkout.",
                    "Run `control-room settle`, then resume " + id_ + " again; it goes on in a worktree.");
      }
      ledger_.set_state(task_, state);
      // Its thread does not know that it may go on.
      if (state == Running && facts_.from_elsewhere && task_.has_chat())
        task_.pending_brief = event_.sequence;
      if (task_.conflicted) assign(Duty::Sync, "");
    }
    return "RESUMED";
  }

  std::string_view reopen() {
    if (task_.state != Canceled) task_.proposed_subject.clear();  // it has been used
    task_.includes_preexisting = false;
    task_.approved_commit = task_.landed_commit = {};
    if (!task_.has_workspace) task_.base_commit = {};
    return become(Planning, "REOPENED");
  }

  Ledger& ledger_;
  const Event& event_;
  const Facts& facts_;
  Task& task_;
  std::string id_;
};

}  // namespace

std::string_view apply(Ledger& ledger, const Event& event, const Facts& facts) {
  admit(ledger.before(), event);
  return Transition(ledger, event, facts).apply();
}

void mark_started(Ledger& ledger, Task& task) {
  task.has_workspace = true;
  ledger.set_state(task, Running);
}

void mark_landed(Ledger& ledger, Task& task, EventKind approval) {
  ledger.set_state(task, approval == EventKind::ApproveAndPause ? Paused : Done);
  task.conflicted = false;
  task.latest_revision = task.reviewed_revision = 0;
  task.drop_duties(Duty::Land);
  task.add_duty(Duty::Release, task.duty_event);
}

void mark_returned(Ledger& ledger, Task& task) {
  ledger.set_state(task, task.prior_state.value_or(Review));
  task.drop_duties(Duty::Land);
}

void mark_conflicted(Ledger& ledger, Task& task, std::string reason) {
  ledger.set_state(task, Running);
  ledger.set_state(task, Blocked);
  task.blocked_reason = std::move(reason);
  task.conflicted = true;
  task.drop_duties(Duty::Land);
}

WorkspaceMode mode_for(const Task& task, WorkspaceMode requested) {
  if (task.has_workspace) return task.mode;
  return task.agent.empty() ? requested : WorkspaceMode::Isolated;
}

}  // namespace control_room
