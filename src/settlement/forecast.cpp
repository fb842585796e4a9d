#include "forecast.hpp"

#include <set>

#include "control_room/domain/admission.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/store/store.hpp"

namespace control_room {

namespace {

// The stored tasks, with some requests applied in memory. The queue's order is not followed.
class Forecast final : public TaskSource {
 public:
  explicit Forecast(TaskSource& stored) : stored_(stored) {}

  std::optional<Task> find_task(TaskId id) override {
    return tasks_.contains(id) ? tasks_.at(id) : stored_.find_task(id);
  }
  std::optional<Task> find_checkout_occupant() override { return std::nullopt; }
  std::vector<TaskId> list_standing_on(TaskId /*id*/) override { return {}; }
  Notes load_notes(TaskId id) override {
    return notes_.contains(id) ? notes_.at(id) : stored_.load_notes(id);
  }
  std::vector<Placement> load_placements() override {
    return is_active(subject_.state)
               ? std::vector<Placement>{{subject_.id, 1, subject_.state == TaskState::Queued ? 1 : 0}}
               : std::vector<Placement>();
  }

  // False if the request may be rejected.
  bool add(Event event) {
    if (event.kind == EventKind::Move) return true;
    event.after.reset();
    subject_ = require_task(event.task);
    TaskEdits edits(*this);
    if (apply(edits, event, {}).refusal) return false;
    auto changes = std::move(edits).finish();
    for (auto& task : changes.tasks) tasks_[task.id] = std::move(task);
    for (auto& [id, notes] : changes.notes) notes_[id] = std::move(notes);
    return true;
  }

 private:
  TaskSource& stored_;
  Task subject_;
  std::map<TaskId, Task> tasks_;
  std::map<TaskId, Notes> notes_;
};

}  // namespace

// It replays only the pending requests of the tasks that the event names, so a backlog does not slow it.
Refusal admit_after_pending(Project& project, const Event& event) {
  const auto others = event.other_tasks();
  std::set<TaskId> named(others.begin(), others.end());
  named.insert(event.task);
  Forecast forecast(project.store());
  bool is_certain = true;
  for (const auto task : named) {
    for (const auto& entry : project.store().events().load_pending(task))
      is_certain = entry.event_kind() && forecast.add(entry.event()) && is_certain;
  }
  auto refusal = admit(forecast, event);
  // If a pending request could not be replayed, accept this one, and check the state when it is applied.
  if (refusal && !is_certain && refusal->code() == ErrorCode::WrongState) refusal.reset();
  return refusal;
}

}  // namespace control_room
