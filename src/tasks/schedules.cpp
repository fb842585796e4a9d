#include "control_room/tasks/schedules.hpp"

#include <algorithm>
#include <utility>

#include "control_room/domain/event_table.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/tasks/registry.hpp"

namespace control_room {
namespace {

using namespace std::chrono_literals;

sys::Time first_run_after(const Cadence& cadence, sys::Time time) {
  if (!cadence.is_daily()) return time + cadence.period;
  const auto today = sys::local_time_on(time, 0, cadence.time_of_day);
  return today > time ? today : sys::local_time_on(time, 1, cadence.time_of_day);
}

sys::Time following_run(const Schedule& schedule, sys::Time now) {
  const auto& cadence = schedule.cadence;
  // When clocks go back, the same time of day comes round again within two hours.
  if (cadence.is_daily()) return first_run_after(cadence, std::max<sys::Time>(now, schedule.next_run + 2h));
  return now + cadence.period - (now - schedule.next_run) % cadence.period;
}

// The clock must have been wrong when its next run was set.
bool is_too_far(const Schedule& schedule, sys::Time now) {
  return schedule.next_run > now + schedule.cadence.period + 48h;
}

bool is_open(Project& project, const Schedule& schedule) {
  return schedule.last_task && !project.require_task(*schedule.last_task).is_finished();
}

void fire(Project& project, Schedule& schedule) {
  const auto task = create_task(project, schedule.draft);
  project.store().events().append(
      {.key = sys::random_hex(12), .task = task.id, .kind = std::string(spec_of(EventKind::Enqueue).name)});
  schedule.last_run = sys::now();
  schedule.last_task = task.id;
}

}  // namespace

Schedule add_schedule(Project& project, const TaskDraft& draft, Cadence cadence) {
  auto transaction = project.store().begin(Access::Write);
  auto schedules = load_schedules(project);

  schedules.push_back(
      {take_schedule_id(project, draft.name), draft, cadence, false, first_run_after(cadence, sys::now())});
  save_schedules(project, schedules);
  transaction.commit();
  return schedules.back();
}

Schedule change_schedule(Project& project, const std::string& id, ScheduleAction action) {
  auto transaction = project.store().begin(Access::Write);
  auto schedules = load_schedules(project);
  const auto found = std::find_if(schedules.begin(), schedules.end(), [&](const Schedule& schedule) {
    return sys::ascii_lower(schedule.id) == sys::ascii_lower(id) || schedule.id.substr(1) == id;
  });
  if (found == schedules.end())
    throw Error(ErrorCode::UnknownSchedule, "There is no schedule " + id + ".",
                "`control-room schedule list` gives their IDs.");

  if (action == ScheduleAction::Run && is_open(project, *found)) {
    throw Error(ErrorCode::StillOpen,
                found->id + "'s last task, " + found->last_task.value().text() + ", is still open.",
                "Approve or cancel it first.");
  }
  if (action == ScheduleAction::Run) fire(project, *found);
  if (action == ScheduleAction::Pause) found->paused = true;
  if (action == ScheduleAction::Resume && std::exchange(found->paused, false))
    found->next_run = first_run_after(found->cadence, sys::now());
  auto changed = *found;
  if (action == ScheduleAction::Remove) schedules.erase(found);
  save_schedules(project, schedules);
  transaction.commit();
  return changed;
}

std::vector<Schedule> fire_due_schedules(Project& project) {
  const auto now = sys::now();
  const auto is_due = [&](const Schedule& schedule) {
    return !schedule.paused && (schedule.next_run <= now || is_too_far(schedule, now));
  };
  auto schedules = load_schedules(project);
  if (std::none_of(schedules.begin(), schedules.end(), is_due)) return {};

  auto transaction = project.store().begin(Access::Write);
  schedules = load_schedules(project);  // another runner may have fired them
  std::vector<Schedule> fired;
  for (auto& schedule : schedules) {
    if (!is_due(schedule)) continue;
    const bool is_late = schedule.next_run <= now;
    schedule.next_run = is_late ? following_run(schedule, now) : first_run_after(schedule.cadence, now);
    if (!is_late || is_open(project, schedule)) continue;
    fire(project, schedule);
    fired.push_back(schedule);
  }
  save_schedules(project, schedules);
  transaction.commit();
  return fired;
}

}  // namespace control_room
