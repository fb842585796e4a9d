#include "control_room/engine/schedules.hpp"

#include "authority.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/engine/leases.hpp"
#include "control_room/engine/settlement.hpp"
#include "handlers.hpp"

namespace control_room::commands {
namespace {

using engine::ScheduleAction;

Json describe(const engine::Schedule& schedule) {
  return {{"scheduleId", schedule.id},
          {"name", schedule.draft.name},
          {"every", schedule.cadence.text()},
          {"agent", schedule.draft.agent},
          {"goal", field_text(schedule.draft.card, "goal")},
          {"paused", schedule.paused},
          {"lastRunAt", schedule.last_run ? Json(sys::timestamp(*schedule.last_run)) : Json()},
          {"lastTaskId", schedule.last_task ? Json(schedule.last_task->text()) : Json()},
          {"nextRunAt", schedule.paused ? Json() : Json(sys::timestamp(schedule.next_run))}};
}

Reply list(Project& project, Json body) {
  body["working"] = engine::has_runner(project);
  body["schedules"] = Json::array();
  for (const auto& schedule : engine::load_schedules(project))
    body["schedules"].push_back(describe(schedule));
  return {std::move(body)};
}

}  // namespace

Reply schedule(const Invocation& call) {
  static const std::map<std::string, ScheduleAction> changes{{"pause", ScheduleAction::Pause},
                                                             {"resume", ScheduleAction::Resume},
                                                             {"remove", ScheduleAction::Remove},
                                                             {"run", ScheduleAction::Run}};
  const auto action = call.has("ACTION") ? call.value("ACTION") : "list";
  const bool adds = action == "add";
  const bool has_details = call.has("--every") || call.has("--agent") || !read_card(call).empty();
  if ((!adds && action != "list" && !changes.contains(action)) || call.has("NAME") == (action == "list") ||
      (adds ? !call.has("--every") : has_details)) {
    throw Error(
        usage_error_code, "That is not a form of `schedule`.",
        "Use list; add NAME --every WHEN --goal TEXT; or pause, resume, remove or run with an ID, as S1.");
  }
  auto project = open_project(call, action == "list" ? Access::Read : Access::Write);
  if (action == "list") return list(project, Json::object());

  require_right_to_start_agents(project, call.caller);
  const auto changed =
      adds ? engine::add_schedule(project,
                                  read_draft(project, call, require_name(call.value("NAME")), built_in_agent),
                                  Cadence::require(call.value("--every")))
           : engine::change_schedule(project, require_line("The ID", call.value("NAME"), limits::key),
                                     changes.at(action));
  if (action == "run") engine::settle(project, {.stage = engine::Stage::Requests});
  return list(project, {{"action", action}, {"schedule", describe(changed)}});
}

}  // namespace control_room::commands
