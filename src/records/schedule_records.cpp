#include "control_room/records/schedule_records.hpp"

#include "storage.hpp"

namespace control_room {
namespace {

constexpr const char* schedules_kind = "schedules";

}  // namespace

void to_json(Json& json, const Cadence& cadence) { json = cadence.text(); }
void from_json(const Json& json, Cadence& cadence) { cadence = Cadence::require(json.get<std::string>()); }

void list_fields(JsonFields& fields, Schedule& schedule) {
  auto card = to_fields(schedule.draft.card);
  auto last_task = schedule.last_task.value_or(TaskId{});
  fields.required("id", schedule.id);
  fields.required("name", schedule.draft.name);
  fields.required("agent", schedule.draft.agent);
  fields.required("card", card);
  fields.required("cadence", schedule.cadence);
  fields.required("paused", schedule.paused);
  fields.required("nextRun", schedule.next_run);
  fields.optional("lastRun", schedule.last_run);
  fields.optional("lastTask", last_task.number);
  if (!fields.is_reading()) return;
  schedule.draft.card = change_card({}, card);
  if (last_task.number != 0) schedule.last_task = last_task;
}

std::vector<Schedule> load_schedules(Project& project) {
  return load_record<std::vector<Schedule>>(project, whole_project, schedules_kind);
}

void save_schedules(Project& project, const std::vector<Schedule>& schedules) {
  project.store().save_record(whole_project, schedules_kind, schedules);
}

std::string take_schedule_id(Project& project, const std::string& name) {
  return "S" + std::to_string(project.store().append_to_series(whole_project, "schedule-id", name));
}

}  // namespace control_room
