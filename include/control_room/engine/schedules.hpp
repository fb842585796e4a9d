// Agent tasks that are added and enqueued by the clock. Firing one, and
// noting that it fired, is one transaction.
#pragma once

#include "control_room/domain/cadence.hpp"
#include "control_room/engine/registry.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room::engine {

struct Schedule {
  std::string id;  // S1
  TaskDraft draft;
  Cadence cadence;
  bool paused = false;
  sys::Time next_run;
  std::optional<sys::Time> last_run;
  std::optional<TaskId> last_task;
};

std::vector<Schedule> load_schedules(Project& project);
Schedule add_schedule(Project& project, const TaskDraft& draft, Cadence cadence);

enum class ScheduleAction { Pause, Resume, Remove, Run };
// Running one is refused while its last task is open. The new task is enqueued by the next settlement.
Schedule change_schedule(Project& project, const std::string& id, ScheduleAction action);

// Fires each that is due once, however many runs it has missed. One whose last task is open skips this run.
std::vector<Schedule> fire_due_schedules(Project& project);

}  // namespace control_room::engine
