// When each task entered each stage. A row is written with the change that it records, so the figures are
// drawn from it, and it is the outbox for notifications: each channel remembers how far it has read.
#pragma once

#include <functional>

#include "control_room/domain/task.hpp"
#include "control_room/store/database.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room::store {

// A task's state, except that a running one which waits for the user is "ASKING".
std::string_view stage_of(const Task& task);

struct Stint {
  std::int64_t sequence = 0;
  TaskId task;
  std::string stage;
  sys::Time began;
  std::string note;  // why it was blocked, or the commit that landed
};

class StintLog {
 public:
  explicit StintLog(Database& database) : database_(&database) {}

  void append(const Task& task);
  // Visits those past `sequence`, oldest first, for as long as `visit` returns true.
  void read_after(std::int64_t sequence, const std::function<bool(const Stint&)>& visit);
  std::int64_t last_sequence();

 private:
  Database* database_;
};

}  // namespace control_room::store
