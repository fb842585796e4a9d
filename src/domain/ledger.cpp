#include "control_room/domain/ledger.hpp"

#include "control_room/sys/error.hpp"

namespace control_room {

Task Records::require_task(TaskId id) {
  if (auto task = find_task(id)) return std::move(*task);
  throw Error("UNKNOWN_TASK", "There is no task " + id.text() + ".",
              "`control-room queue --all` lists the tasks.");
}

std::vector<Task> Records::load_unmet_dependencies(const Task& task) {
  std::vector<Task> unmet;
  for (const auto id : task.dependencies) {
    if (auto dependency = require_task(id); dependency.state != TaskState::Done)
      unmet.push_back(std::move(dependency));
  }
  return unmet;
}

Task& Ledger::edit(TaskId id) {
  if (!tasks_.contains(id)) tasks_.emplace(id, records_->require_task(id));
  return tasks_.at(id);
}

Notes& Ledger::edit_notes(TaskId id) {
  if (!notes_.contains(id)) notes_.emplace(id, records_->load_notes(id));
  return notes_.at(id);
}

Queue& Ledger::queue() {
  if (!queue_) queue_.emplace(records_->load_placements());
  return *queue_;
}

void Ledger::set_state(Task& task, TaskState state) {
  using enum TaskState;
  if (!is_active(task.state) && is_active(state)) {
    queue().put_last(task.id);
  } else if (is_active(task.state) && !is_active(state)) {
    queue().remove(task.id);
    task.queue_position = task.queued_position = 0;
  } else if ((task.state == Queued) != (state == Queued)) {
    queue().set_waiting(task.id, state == Queued);
  }

  task.prior_state = state == Blocked || state == Approved ? std::optional(task.state) : std::nullopt;
  task.state = state;
  task.awaiting_user = false;
  task.blocked_reason.clear();
  task.obstacle.clear();
  if (state != Running) task.pending_brief = 0;
  // Any change of state withdraws a request to start at once.
  task.drop_duties(Duty::Start);
  if (!task.has_workspace && state != Done && state != Paused) task.mode = WorkspaceMode::Shared;
}

Changes Ledger::finish() && {
  Changes changes{.notes = std::move(notes_)};
  for (const auto& placement : queue_ ? queue_->changes() : std::vector<Placement>()) {
    if (const auto edited = tasks_.find(placement.task); edited != tasks_.end()) {
      edited->second.queue_position = placement.queue_position;
      edited->second.queued_position = placement.queued_position;
    } else {
      changes.placements.push_back(placement);
    }
  }
  for (auto& [id, task] : tasks_) changes.tasks.push_back(std::move(task));
  return changes;
}

}  // namespace control_room
