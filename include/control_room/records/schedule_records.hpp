#pragma once

#include "control_room/domain/cadence.hpp"
#include "control_room/domain/task_draft.hpp"
#include "control_room/project/project.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room {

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
void save_schedules(Project& project, const std::vector<Schedule>& schedules);

// An ID that no schedule has ever had, even one that has been removed.
std::string take_schedule_id(Project& project, const std::string& name);

}  // namespace control_room
