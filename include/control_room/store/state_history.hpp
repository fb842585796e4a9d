// Every change of a task's state, written in the same transaction as the change. `telemetry` is computed from
// it, and each notification channel remembers how far it has read it.
#pragma once

#include <functional>

#include "control_room/domain/state_change.hpp"
#include "control_room/domain/task.hpp"
#include "control_room/store/database.hpp"

namespace control_room::store {

class StateHistory {
 public:
  explicit StateHistory(Database& database) : database_(&database) {}

  void append(const Task& task);
  void append_outage(TaskId task, const std::string& reason);
  // For the task's latest change, which was to review.
  void mark_unchanged(TaskId task);
  // Visits those past `sequence`, oldest first, for as long as `visit` returns true.
  void read_after(std::int64_t sequence, const std::function<bool(const StateChange&)>& visit);
  std::int64_t last_sequence();

 private:
  Database* database_;
};

}  // namespace control_room::store
