#include "memory_tasks.hpp"

#include <algorithm>

#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::test {

std::optional<Task> MemoryTasks::find_task(TaskId id) {
  return tasks_.contains(id) ? std::optional(tasks_.at(id)) : std::nullopt;
}

std::optional<Task> MemoryTasks::find_checkout_occupant() {
  for (const auto& [id, task] : tasks_) {
    if (task.occupies_checkout()) return task;
  }
  return std::nullopt;
}

std::vector<Placement> MemoryTasks::load_placements() {
  std::vector<Placement> placements;
  for (const auto& [id, task] : tasks_) {
    if (task.queue_position > 0) placements.push_back({id, task.queue_position, task.queued_position});
  }
  std::sort(placements.begin(), placements.end(),
            [](const auto& left, const auto& right) { return left.queue_position < right.queue_position; });
  return placements;
}

Notes MemoryTasks::load_notes(TaskId id) { return notes_.contains(id) ? notes_.at(id) : Notes(); }

TaskId MemoryTasks::add(const std::string& thread) {
  const TaskId id{static_cast<std::int64_t>(tasks_.size()) + 1};
  tasks_[id] = {.id = id, .name = "Audit log", .thread_id = thread};
  return id;
}

TaskId MemoryTasks::add_queued() {
  const auto id = add();
  send(EventKind::Enqueue, id);
  return id;
}

std::string MemoryTasks::send(EventKind kind, TaskId id, const Fields& payload,
                              const Circumstances& circumstances) {
  TaskEdits edits(*this);
  const auto verdict = apply(edits, {kind, id, payload, 1}, circumstances);
  if (const auto& refusal = verdict.refusal)
    return std::string(refusal->hint().empty() ? "a refusal with no way forward" : name_of(refusal->code()));
  save(std::move(edits).finish());
  return std::string(name_of(verdict.effect));
}

void MemoryTasks::start(TaskId id) {
  // Whoever left work in the shared checkout is moved to a worktree first.
  for (auto& [other, task] : tasks_) {
    if (tasks_.at(id).mode == WorkspaceMode::Shared && other != id && task.has_workspace &&
        !task.is_at_work())
      task.mode = WorkspaceMode::Isolated;
  }
  change(id, mark_started);
}

void MemoryTasks::land(TaskId id, EventKind approval) {
  change(id, [&](TaskEdits& edits, Task& task) {
    mark_landed(edits, task, approval);
    task.landed_commit = {"c0ffee"};
  });
  release(id);
}

void MemoryTasks::undo(TaskId id) {
  change(id, mark_undone);
  finish_git_work(id);
}

void MemoryTasks::return_approval(TaskId id) { change(id, mark_returned); }

void MemoryTasks::conflict(TaskId id) {
  change(id, [](TaskEdits& edits, Task& task) { mark_conflicted(edits, task, "a.txt conflicts"); });
}

void MemoryTasks::release(TaskId id) {
  tasks_.at(id).has_workspace = false;
  finish_git_work(id);
}

void MemoryTasks::change(TaskId id, const std::function<void(TaskEdits&, Task&)>& step) {
  TaskEdits edits(*this);
  step(edits, edits.edit(id));
  save(std::move(edits).finish());
}

void MemoryTasks::save(Changes changes) {
  for (auto& task : changes.tasks) std::swap(tasks_.at(task.id), task);
  for (const auto& placement : changes.placements) {
    tasks_.at(placement.task).queue_position = placement.queue_position;
    tasks_.at(placement.task).queued_position = placement.queued_position;
  }
  for (auto& [id, notes] : changes.notes) notes_[id] = std::move(notes);
}

std::string MemoryTasks::order() {
  std::vector<std::string> places;
  for (const auto& placement : load_placements()) {
    const auto number = std::to_string(placement.task.number);
    places.push_back(placement.queued_position > 0 ? number : "(" + number + ")");
  }
  return sys::join(places, " ");
}

std::string MemoryTasks::dump() const {
  std::string text;
  for (const auto& [id, task] : tasks_) {
    text += sys::format(
        "{} {} from={} reason={} asking={} at={}/{} needs={} mode={} workspace={} subject={} conflicted={} "
        "git_work={}\n",
        id.text(), name_of(task.state), task.prior_state ? name_of(*task.prior_state) : "",
        task.blocked_reason, task.awaiting_user, task.queue_position, task.queued_position,
        sys::join(to_texts(task.dependencies), ","), static_cast<int>(task.mode), task.has_workspace,
        task.proposed_subject, task.conflicted, static_cast<int>(task.git_work));
  }
  for (const auto& [id, notes] : notes_) {
    text += sys::format("{} approach={} decisions={}\n", id.text(), notes.final_model.approach,
                        notes.decisions.size());
  }
  return text;
}

Fields whole_model() {
  Fields model;
  for (const auto& field : model_fields) model.emplace(field.key, "as planned");
  return model;
}

Fields decision(const std::string& confidence, const std::string& impact, Fields more) {
  more.insert({{"decision", "One table"},
               {"rationale", "Simpler"},
               {"evidence", "schema.sql"},
               {"confidence", confidence},
               {"impact", impact},
               {"status", "active"}});
  return more;
}

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
    return "accepted";
  } catch (const Error& refusal) {
    return std::string(name_of(refusal.code()));
  }
}

std::vector<TaskId> MemoryTasks::list_standing_on(TaskId id) {
  std::vector<TaskId> above;
  for (const auto& [each, task] : tasks_) {
    if (std::count(task.stands_on.begin(), task.stands_on.end(), id) > 0) above.push_back(each);
  }
  return above;
}

}  // namespace control_room::test
