#include "control_room/domain/task_edits.hpp"

namespace control_room {

Error unknown_task(TaskId id) {
  return {ErrorCode::UnknownTask, "There is no task " + id.text() + ".",
          "`control-room queue --all` lists the tasks."};
}

Task TaskSource::require_task(TaskId id) {
  if (auto task = find_task(id)) return std::move(*task);
  throw unknown_task(id);
}

std::vector<Task> TaskSource::load_unmet_dependencies(const Task& task) {
  std::vector<Task> unmet;
  for (const auto id : task.dependencies) {
    if (auto dependency = require_task(id); !meets_dependency(dependency.state))
      unmet.push_back(std::move(dependency));
  }
  return unmet;
}

Task& TaskEdits::edit(TaskId id) {
  if (!tasks_.contains(id)) tasks_.emplace(id, source_->require_task(id));
  return tasks_.at(id);
}

Notes& TaskEdits::edit_notes(TaskId id) {
  if (!notes_.contains(id)) notes_.emplace(id, source_->load_notes(id));
  return notes_.at(id);
}

Queue& TaskEdits::queue() {
  if (!queue_) queue_.emplace(source_->load_placements());
  return *queue_;
}

void TaskEdits::set_state(Task& task, TaskState state) {
  using enum TaskState;
  if (!is_active(task.state) && is_active(state)) {
    queue().put_last(task.id);
    queue().set_waiting(task.id, state == Queued);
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
  if (!is_active(state) || state == Queued) task.stands_on.clear();
  if (state != Queued && state != Blocked) task.wants_worktree = false;
  // Any change of state withdraws a request to start at once.
  task.drop_git_work(GitWork::Start);
  if (!task.has_workspace && state != Done && state != Paused) task.mode = WorkspaceMode::Shared;
}

Changes TaskEdits::finish() && {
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
