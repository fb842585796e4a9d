// Agent tasks that are added and enqueued by the clock. Firing one, and
// noting that it fired, is one transaction.
#pragma once

#include "control_room/records/schedule_records.hpp"

namespace control_room {

Schedule add_schedule(Project& project, const TaskDraft& draft, Cadence cadence);

enum class ScheduleAction { Pause, Resume, Remove, Run };
constexpr auto names_of(ScheduleAction) { return std::array{"pause", "resume", "remove", "run"}; }
// Running one is refused while its last task is open. The new task is enqueued by the next settlement.
Schedule change_schedule(Project& project, const std::string& id, ScheduleAction action);

// Fires each that is due once, however many runs it has missed. One whose last task is open skips this run.
std::vector<Schedule> fire_due_schedules(Project& project);

}  // namespace control_room
