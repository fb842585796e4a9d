#include "memory_records.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "control_room/sys/text.hpp"

namespace control_room::test {

std::optional<Task> MemoryRecords::find_task(TaskId id) {
  return tasks_.contains(id) ? std::optional(tasks_.at(id)) : std::nullopt;
}

std::optional<Task> MemoryRecords::find_checkout_occupant() {
  for (const auto& [id, task] : tasks_) {
    if (task.occupies_checkout()) return task;
  }
  return std::nullopt;
}

std::vector<Placement> MemoryRecords::load_placements() {
  std::vector<Placement> placements;
  for (const auto& [id, task] : tasks_) {
    if (task.queue_position > 0) placements.push_back({id, task.queue_position, task.queued_position});
  }
  std::sort(placements.begin(), placements.end(),
            [](const auto& left, const auto& right) { return left.queue_position < right.queue_position; });
  return placements;
}

Notes MemoryRecords::load_notes(TaskId id) { return notes_.contains(id) ? notes_.at(id) : Notes(); }

TaskId MemoryRecords::add(const std::string& thread) {
  const TaskId id{static_cast<std::int64_t>(tasks_.size()) + 1};
  tasks_[id] = {.id = id, .name = "Audit log", .thread_id = thread};
  return id;
}

TaskId MemoryRecords::add_queued() {
  const auto id = add();
  send(EventKind::Enqueue, id);
  return id;
}

std::string MemoryRecords::send(EventKind kind, TaskId id, const Fields& payload, const Facts& facts) {
  Ledger ledger(*this);
  try {
    std::string action(apply(ledger, {kind, id, payload}, facts));
    save(std::move(ledger).finish());
    return action;
  } catch (const Error& refusal) {
    return refusal.hint().empty() ? "a refusal with no way forward" : refusal.code();
  }
}

void MemoryRecords::start(TaskId id) {
  // Whoever left work in the shared checkout is moved to a worktree first.
  for (auto& [other, task] : tasks_) {
    if (tasks_.at(id).mode == WorkspaceMode::Shared && other != id && task.has_workspace &&
        !task.is_at_work())
      task.mode = WorkspaceMode::Isolated;
  }
  change(id, mark_started);
}

void MemoryRecords::land(TaskId id, EventKind approval) {
  change(id, [&](Ledger& ledger, Task& task) { mark_landed(ledger, task, approval); });
  release(id);
}

void MemoryRecords::give_back(TaskId id) { change(id, mark_returned); }

void MemoryRecords::conflict(TaskId id) {
  change(id, [](Ledger& ledger, Task& task) { mark_conflicted(ledger, task, "a.txt conflicts"); });
}

void MemoryRecords::release(TaskId id) {
  tasks_.at(id).has_workspace = false;
  finish_duty(id);
}

void MemoryRecords::change(TaskId id, const std::function<void(Ledger&, Task&)>& step) {
  Ledger ledger(*this);
  step(ledger, ledger.edit(id));
  save(std::move(ledger).finish());
}

void MemoryRecords::save(Changes changes) {
  for (auto& task : changes.tasks) std::swap(tasks_.at(task.id), task);
  for (const auto& placement : changes.placements) {
    tasks_.at(placement.task).queue_position = placement.queue_position;
    tasks_.at(placement.task).queued_position = placement.queued_position;
  }
  for (auto& [id, notes] : changes.notes) notes_[id] = std::move(notes);
}

std::string MemoryRecords::order() {
  std::vector<std::string> places;
  for (const auto& placement : load_placements()) {
    const auto number = std::to_string(placement.task.number);
    places.push_back(placement.queued_position > 0 ? number : "(" + number + ")");
  }
  return sys::join(places, " ");
}

std::string MemoryRecords::dump() const {
  std::string text;
  for (const auto& [id, task] : tasks_) {
    text += fmt::format(
        "{} {} from={} reason={} asking={} at={}/{} needs={} mode={} workspace={} subject={} conflicted={} "
        "duty={}\n",
        id.text(), name_of(task.state), task.prior_state ? name_of(*task.prior_state) : "",
        task.blocked_reason, task.awaiting_user, task.queue_position, task.queued_position,
        sys::join(to_texts(task.dependencies), ","), static_cast<int>(task.mode), task.has_workspace,
        task.proposed_subject, task.conflicted, static_cast<int>(task.duty));
  }
  for (const auto& [id, notes] : notes_) {
    text += fmt::format("{} approach={} decisions={}\n", id.text(), field_text(notes.final_model, "approach"),
                        notes.decisions.size());
  }
  return text;
}

Fields whole_model() {
  Fields model;
  for (const auto key : model_fields) model.emplace(key, "as planned");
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
    return refusal.code();
  }
}

}  // namespace control_room::test
