#include "control_room/domain/admission.hpp"

#include <algorithm>

#include "control_room/domain/event_table.hpp"
#include "control_room/domain/landing_order.hpp"
#include "control_room/domain/titles.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

bool is_among(const std::vector<TaskState>& states, TaskState state) {
  return std::find(states.begin(), states.end(), state) != states.end();
}

// Enqueue, plan and depend do not apply to a task that was blocked after it started.
bool is_too_late(const Task& task, EventKind kind) {
  return (kind == EventKind::Enqueue || kind == EventKind::Plan || kind == EventKind::AddDependency) &&
         task.state == TaskState::Blocked && task.prior_state != TaskState::Queued;
}

Refusal admit_state(const Task& task, const Event& event) {
  const auto& spec = spec_of(event.kind);
  const auto refusal = [&](const char* problem) {
    return Error(ErrorCode::WrongState, task.id.text() + problem, next_step(task));
  };
  if (!is_among(spec.states, task.state) && !is_among(spec.repeat_states, task.state))
    return wrong_state(task, sys::format("so `{}` does not apply", spec.everyday));
  if (task.is_being_undone() && event.kind != EventKind::Undo)
    return Error(ErrorCode::WrongState, task.id.text() + "'s landing is being undone.",
                 "Wait for that; `control-room settle` finishes it if it was interrupted.");
  if (event.kind == EventKind::Undo && task.landed_commit.empty())
    return Error(ErrorCode::CannotUndo,
                 task.id.text() + " landed no commit, so there is nothing to take back.", next_step(task));
  if (is_too_late(task, event.kind))
    return refusal(" was blocked while at work, and its workspace may hold changes.");
  if (event.kind == EventKind::RunIsolated && task.state == TaskState::Running &&
      task.mode == WorkspaceMode::Shared)
    return refusal(" is already running in the shared checkout.");
  if (event.kind == EventKind::Rework && task.state == TaskState::Blocked && event.summary.empty())
    return wrong_state(task, "so `rework` needs --summary");
  return std::nullopt;
}

Refusal admit_other_tasks(TaskSource& source, const Event& event) {
  for (const auto id : event.other_tasks()) {
    const auto other = source.find_task(id);
    if (!other) return unknown_task(id);
    if (id == event.task)
      return Error(ErrorCode::InvalidArgument, id.text() + " cannot be placed by, or depend on, itself.",
                   "Name another task.");
    if (id != event.dependency && !is_active(other->state)) {
      return Error(ErrorCode::WrongState,
                   sys::format("{} is {}, so it is not in the queue.", id.text(), name_of(other->state)),
                   "Name a task that `control-room queue` lists.");
    }
  }
  return std::nullopt;
}

Refusal admit_approval(TaskSource& source, const Task& task) {
  for (const auto id : task.stands_on) {
    if (source.require_task(id).state == TaskState::Canceled) return stands_on_canceled(task.id, id);
  }
  return std::nullopt;
}

Refusal admit_model(TaskSource& source, const Event& event) {
  if (event.payload.empty())
    return Error(ErrorCode::Usage, "No field of the mental model was given.",
                 "`control-room help model` lists them.");
  std::vector<std::string> missing;
  for (const auto& field : spec_of(event.kind).fields) {
    if (!event.payload.contains(field.key)) missing.emplace_back(field.option);
  }
  if (missing.empty() || !source.load_notes(event.task).baseline_model.empty()) return std::nullopt;
  return Error(ErrorCode::InvalidArgument, "A task's first mental model needs every field.",
               "Add " + sys::join(missing, ", ") + ".");
}

}  // namespace

Refusal admit(TaskSource& source, const Event& event) {
  if (event.kind == EventKind::Move && event.payload.size() != 1)
    return Error(ErrorCode::Usage, "A move needs exactly one destination.",
                 "Give --first, --position N, --before T or --after T.");
  const auto task = source.find_task(event.task);
  if (!task) return unknown_task(event.task);
  if (auto refusal = admit_state(*task, event)) return refusal;
  if (auto refusal = admit_other_tasks(source, event)) return refusal;
  if (!event.subject.empty() && repeats_name(*task, event.subject)) {
    return Error(ErrorCode::InvalidArgument, "The commit subject repeats the task's name or title.",
                 "Say what the change does, as in 'Add atomic queue position updates'.");
  }
  if (is_approval(event.kind)) return admit_approval(source, *task);
  return event.kind == EventKind::Model ? admit_model(source, event) : std::nullopt;
}

bool applies_to(const Task& task, EventKind kind) {
  return is_among(spec_of(kind).states, task.state) && !is_too_late(task, kind) && !task.is_being_undone() &&
         (kind != EventKind::Undo || !task.landed_commit.empty());
}

}  // namespace control_room
