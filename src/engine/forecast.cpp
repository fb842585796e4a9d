#include "forecast.hpp"

#include <set>

#include "control_room/domain/rules.hpp"

namespace control_room::engine {

namespace {

// The stored tasks, with some requests applied in memory. The queue's order is not followed.
class Forecast final : public Records {
 public:
  explicit Forecast(Records& stored) : stored_(stored) {}

  std::optional<Task> find_task(TaskId id) override {
    return tasks_.contains(id) ? tasks_.at(id) : stored_.find_task(id);
  }
  std::optional<Task> find_checkout_occupant() override { return std::nullopt; }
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
    event.payload.erase("afterTaskId");
    subject_ = require_task(event.task);
    Ledger ledger(*this);
    try {
      apply(ledger, event, {});
    } catch (const Error&) {
      return false;
    }
    auto changes = std::move(ledger).finish();
    for (auto& task : changes.tasks) tasks_[task.id] = std::move(task);
    for (auto& [id, notes] : changes.notes) notes_[id] = std::move(notes);
    return true;
  }

 private:
  Records& stored_;
  Task subject_;
  std::map<TaskId, Task> tasks_;
  std::map<TaskId, Notes> notes_;
};

}  // namespace

// Only the requests of the tasks that it names are followed, so a long backlog does not slow each new one.
void admit_after_pending(Project& project, const Event& event) {
  std::set<TaskId> named{event.task};
  for (const auto& field : spec_of(event.kind).fields) {
    if (field.type == FieldType::Task && event.payload.contains(field.key))
      named.insert(TaskId::require(field_text(event.payload, field.key)));
  }
  Forecast forecast(project.store());
  bool is_certain = true;
  for (const auto task : named) {
    for (const auto& entry : project.store().events().load_pending(task))
      is_certain = find_event_spec(entry.kind) != nullptr && forecast.add(entry.event()) && is_certain;
  }
  try {
    admit(forecast, event);
  } catch (const Error& refusal) {
    // Where the state depends on other tasks, the request is judged when its turn comes.
    if (is_certain || refusal.code() != "WRONG_STATE") throw;
  }
}

}  // namespace control_room::engine
