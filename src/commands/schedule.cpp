#include "control_room/dispatch/authority.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/settlement/settlement.hpp"
#include "control_room/tasks/schedules.hpp"
#include "event_options.hpp"
#include "membership.hpp"

namespace control_room::schedule_command {
namespace {

constexpr Option action{"ACTION", "list|add|pause|resume|remove|run",
                        "list (the default), add, pause, resume, remove or run"};
constexpr Option every{"--every", "WHEN", "hourly, hourly:N or daily@HH:MM, in local time"};

bool lists(const Invocation& call) { return !call.has(action) || call.value(action) == "list"; }
bool adds(const Invocation& call) { return call.value(action) == "add"; }

std::vector<Candidate> offer_schedules(const Invocation& typed_so_far) {
  std::vector<Candidate> candidates;
  if (adds(typed_so_far)) return candidates;
  auto project = open_project(typed_so_far, Access::Read);
  for (const auto& schedule : load_schedules(project))
    candidates.push_back({schedule.id, schedule.draft.name});
  return candidates;
}

constexpr Option name{.name = "NAME",
                      .value = "NAME",
                      .help = "The new tasks' name, or a schedule's ID, as S1",
                      .candidates = offer_schedules};

struct Listing {
  std::optional<ScheduleAction> change;  // nothing if `changed` has been added
  std::optional<Schedule> changed;
  bool has_runner = false;
  std::vector<Schedule> schedules;
};

Json schedule_json(const Schedule& schedule) {
  return {{"scheduleId", schedule.id},
          {"name", schedule.draft.name},
          {"every", schedule.cadence.text()},
          {"agent", schedule.draft.agent},
          {"goal", schedule.draft.card.goal},
          {"paused", schedule.paused},
          {"lastRunAt", schedule.last_run ? Json(sys::timestamp(*schedule.last_run)) : Json()},
          {"lastTaskId", schedule.last_task},
          {"nextRunAt", schedule.paused ? Json() : Json(sys::timestamp(schedule.next_run))}};
}

void to_json(Json& json, const Listing& listing) {
  if (listing.changed)
    json = {{"action", listing.change ? name_of(*listing.change) : "add"},
            {"schedule", schedule_json(*listing.changed)}};
  json["working"] = listing.has_runner;
  json["schedules"] = Json::array();
  for (const auto& schedule : listing.schedules) json["schedules"].push_back(schedule_json(schedule));
}

void show(Page& page, const Listing& listing) {
  if (listing.change == ScheduleAction::Run)
    page.line("Added and enqueued " + listing.changed.value().last_task.value().text() + ".");
  if (listing.change == ScheduleAction::Remove) page.line("Removed " + listing.changed.value().id + ".");
  if (listing.schedules.empty())
    return page.line("There are no schedules. `control-room help schedule` shows how to add one.");

  std::vector<Row> rows{headings({"ID", "NAME", "EVERY", "AGENT", "NEXT RUN", "LAST RUN"})};
  for (const auto& schedule : listing.schedules) {
    rows.push_back({{schedule.id, Colour::Bold},
                    {schedule.draft.name},
                    {schedule.cadence.text()},
                    {schedule.draft.agent},
                    {schedule.paused ? "paused" : sys::local_text(schedule.next_run)},
                    {schedule.last_run ? sys::local_text(*schedule.last_run) : "-"},
                    {schedule.last_task ? schedule.last_task->text() : ""}});
  }
  page.table(rows);
  if (!listing.has_runner) page.line("They fire only while `control-room work` is running.", Colour::Yellow);
}

Reply run(const Invocation& call) {
  Listing listing{parse_name<ScheduleAction>(call.value(action))};
  const bool has_details = call.has(every) || call.has(agent_option) || !read_card_fields(call).empty();
  if ((!adds(call) && !lists(call) && !listing.change) || call.has(name) == lists(call) ||
      (adds(call) ? !call.has(every) : has_details)) {
    throw Error(
        ErrorCode::Usage, "That is not a form of `schedule`.",
        "Use list; add NAME --every WHEN --goal TEXT; or pause, resume, remove or run with an ID, as S1.");
  }

  auto project = open_project(call, lists(call) ? Access::Read : Access::Write);
  if (!lists(call)) throw_if(authorize_starting_agents(project, call.caller));
  if (adds(call)) {
    const auto cadence = Cadence::require(call.value(every));
    listing.changed = add_schedule(
        project, read_draft(project, call, require_name(call.value(name)), built_in_agent), cadence);
  } else if (listing.change) {
    listing.changed =
        change_schedule(project, require_line("The ID", call.value(name), limits::key), *listing.change);
  }
  if (listing.change == ScheduleAction::Run) settle(project, {.scope = SettleScope::Requests});
  listing.has_runner = has_runner(project);
  listing.schedules = load_schedules(project);
  return reply_with(std::move(listing));
}

}  // namespace

Command define() {
  auto options = card_options();
  options.insert(options.begin(),
                 {action, name, every, reworded(agent_option, "Who does the work; codex by default")});
  return {.name = "schedule",
          .group = Group::Unattended,
          .permission = for_deciders,
          .summary = "Add agent tasks by the clock",
          .examples = {"schedule add 'Update dependencies' --every daily@03:00 --goal 'Take minor updates'",
                       "schedule pause S1"},
          .options = std::move(options),
          .run = run,
          .permission_of_form = [](const Invocation& call) {
            return lists(call) ? std::optional(for_workers) : std::nullopt;
          }};
}

}  // namespace control_room::schedule_command
