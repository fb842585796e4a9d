// A project held in a few maps, for running the rules without a database or a repository.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "control_room/domain/event_table.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/sys/error.hpp"

namespace control_room::test {

class MemoryTasks : public TaskSource {
 public:
  std::optional<Task> find_task(TaskId id) override;
  std::optional<Task> find_checkout_occupant() override;
  std::vector<Placement> load_placements() override;
  Notes load_notes(TaskId id) override;
  std::vector<TaskId> list_standing_on(TaskId id) override;

  TaskId add(const std::string& thread = "");
  TaskId add_queued();
  // The effect, or the code of the refusal.
  std::string send(EventKind kind, TaskId id, const Fields& payload = {},
                   const Circumstances& circumstances = {});

  // These stand in for the Git steps.
  void start(TaskId id);
  void land(TaskId id, EventKind approval = EventKind::Approve);
  void return_approval(TaskId id);
  void undo(TaskId id);
  void conflict(TaskId id);
  void release(TaskId id);
  void finish_git_work(TaskId id) { tasks_.at(id).finish_git_work(); }

  [[nodiscard]] const Task& operator[](TaskId id) const { return tasks_.at(id); }
  [[nodiscard]] const std::map<TaskId, Task>& tasks() const { return tasks_; }
  // The active tasks in order, with those that are not waiting in parentheses: "(1) 3 2".
  std::string order();
  // Every stored field, so that two projects can be compared.
  [[nodiscard]] std::string dump() const;

 private:
  void change(TaskId id, const std::function<void(TaskEdits&, Task&)>& step);
  void save(Changes changes);

  std::map<TaskId, Task> tasks_;
  std::map<TaskId, Notes> notes_;
};

Fields whole_model();
Fields decision(const std::string& confidence = "high", const std::string& impact = "low", Fields more = {});

// The code of the Error that `action` throws, or "accepted".
std::string refusal_of(const std::function<void()>& action);

}  // namespace control_room::test
