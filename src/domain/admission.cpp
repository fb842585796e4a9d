// The checks that a request must pass before it is recorded, and again when its turn comes.
#include <algorithm>

#include <fmt/format.h>

#include "control_room/domain/rules.hpp"
#include "control_room/domain/titles.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

using enum TaskState;

void check_state(const Task& task, const EventSpec& spec) {
  if (std::find(spec.states.begin(), spec.states.end(), task.state) == spec.states.end()) {
    throw Error(
        "WRONG_STATE",
        fmt::format("{} is {}, so `{}` does not apply.", task.id.text(), name_of(task.state), spec.everyday),
        next_step(task));
  }
  const bool needs_waiting_task = spec.kind == EventKind::Enqueue || spec.kind == EventKind::Plan ||
                                  spec.kind == EventKind::AddDependency;
  if (needs_waiting_task && task.state == Blocked && task.prior_state != Queued) {
    throw Error("WRONG_STATE",
                task.id.text() + " was blocked while at work, and its workspace may hold changes.",
                next_step(task));
  }
  if (spec.kind == EventKind::RunIsolated && task.state == Running && task.mode == WorkspaceMode::Shared) {
    throw Error("WRONG_STATE", task.id.text() + " is already running in the shared checkout.",
                next_step(task));
  }
}

void check_other_tasks(Records& records, const Event& event) {
  for (const auto& field : spec_of(event.kind).fields) {
    if (field.type != FieldType::Task || !event.payload.contains(field.key)) continue;
    const auto other = records.require_task(TaskId::require(field_text(event.payload, field.key)));
    if (other.id == event.task) {
      throw Error("INVALID_ARGUMENT", other.id.text() + " cannot be placed by, or depend on, itself.",
                  "Name another task.");
    }
    if (field.key != "dependencyTaskId" && !is_active(other.state)) {
      throw Error("WRONG_STATE",
                  fmt::format("{} is {}, so it is not in the queue.", other.id.text(), name_of(other.state)),
                  "Name a task that `control-room queue` lists.");
    }
  }
}

void check_subject(const Task& task, const Event& event) {
  const auto subject = field_text(event.payload, "commitMessage");
  if (subject.empty()) return;
  if (without_title_prefix(subject) != subject || sys::ascii_lower(subject) == sys::ascii_lower(task.name)) {
    throw Error("INVALID_ARGUMENT", "The commit subject repeats the task's name or title.",
                "Say what the change does, as in 'Add atomic queue position updates'.");
  }
}

void check_model(Records& records, const Event& event) {
  if (event.payload.empty()) {
    throw Error(usage_error_code, "No field of the mental model was given.",
                "`control-room help model` lists them.");
  }
  if (event.payload.size() == model_fields.size() || !records.load_notes(event.task).baseline_model.empty())
    return;
  std::vector<std::string> missing;
  for (const auto& field : spec_of(event.kind).fields) {
    if (!event.payload.contains(field.key)) missing.emplace_back(field.option);
  }
  throw Error("INVALID_ARGUMENT", "A task's first mental model needs every field.",
              "Add " + sys::join(missing, ", ") + ".");
}

}  // namespace

void admit(Records& records, const Event& event) {
  if (event.kind == EventKind::Move && event.payload.size() != 1) {
    throw Error(usage_error_code, "A move needs exactly one destination.",
                "Give --first, --position N, --before T or --after T.");
  }
  const auto task = records.require_task(event.task);
  check_state(task, spec_of(event.kind));
  check_other_tasks(records, event);
  check_subject(task, event);
  if (event.kind == EventKind::Rework && task.state == Blocked && !event.payload.contains("summary"))
    throw Error("WRONG_STATE", task.id.text() + " is BLOCKED, so `rework` needs --summary.", next_step(task));
  if (event.kind == EventKind::Model) check_model(records, event);
}

std::string cannot_start(TaskId task, const std::string& obstacle) {
  return task.text() + " cannot start: " + obstacle + (obstacle.ends_with('.') ? "" : ".");
}

std::string next_step(const Task& task) {
  const auto id = task.id.text();
  switch (task.state) {
    case Planning:
      return fmt::format("Queue it with `control-room enqueue {0}`, or start it with `control-room run {0}`.",
                         id);
    case Queued:
      if (!task.agent.empty()) return "`control-room work` starts it in its turn.";
      return fmt::format("It starts in its turn, or now with `control-room run {} --isolated`.", id);
    case Running:
      if (!task.agent.empty())
        return fmt::format("`control-room work` runs its agent, and `control-room log {} --follow` shows it.",
                           id);
      return fmt::format(
          "When the work is ready, run `control-room review {0}`; `control-room cancel {0}` stops it.", id);
    case Review:
      return fmt::format("Land it with `control-room approve {0}`, or go on with `control-room rework {0}`.",
                         id);
    case Approved:
      return fmt::format(
          "It is being landed; `control-room settle` finishes that, and `control-room rework {}` withdraws "
          "the approval.",
          id);
    case Paused:
    case Blocked:
      return fmt::format("Go on with `control-room resume {}`.", id);
    case Done:
    case Canceled:
      break;
  }
  return fmt::format("Take it up again with `control-room reopen {}`.", id);
}

}  // namespace control_room
