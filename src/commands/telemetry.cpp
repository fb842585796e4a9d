#include "control_room/reports/telemetry.hpp"

#include <cmath>

#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/format.hpp"

namespace control_room::telemetry_command {
namespace {

constexpr Option days{"--days", "N", "How many days, up to today; 14 by default"};
constexpr auto phases = names_of(Phase{});

struct Figures {
  Telemetry telemetry;
  StateCounts counts;
};

double in_seconds(std::chrono::milliseconds time) { return std::chrono::duration<double>(time).count(); }

std::string date_of(const DayFigures& day) {
  return sys::local_text(day.start).substr(0, std::string_view("2027-01-02").size());
}

void to_json(Json& json, const Figures& figures) {
  const auto& [listed, landed, medians] = figures.telemetry;
  for (const auto& day : listed) {
    Json described{{"date", date_of(day)}, {"landed", day.landed}};
    for (std::size_t at = 0; at < phases.size(); ++at)
      described[std::string(phases.at(at)) + "Seconds"] = in_seconds(day.spent.at(at));
    json["days"].push_back(std::move(described));
  }
  json["landed"] = landed;
  for (std::size_t at = 0; at < phases.size(); ++at)
    json["medianSeconds"][phases.at(at)] = medians ? Json(in_seconds(medians->at(at))) : Json();
  json["stateCounts"] = figures.counts;
}

std::string describe_duration(std::chrono::milliseconds time) {
  const auto whole = std::llround(in_seconds(time));
  if (whole == 0) return "-";
  if (whole < 60) return sys::format("{} s", whole);
  return whole < 3600 ? sys::format("{} min", whole / 60)
                      : sys::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

void show(Page& page, const Figures& figures) {
  std::vector<Row> rows{headings({"DAY", "LANDED", "WAITING", "RUNNING", "IN REVIEW"})};
  const auto add = [&](Row row, const TimeSpent& spent) {
    for (const auto time : spent) row.push_back({describe_duration(time)});
    rows.push_back(std::move(row));
  };
  for (const auto& day : figures.telemetry.days)
    add({{date_of(day)}, {std::to_string(day.landed)}}, day.spent);
  add({{"Median task", Colour::Bold}, {"of " + std::to_string(figures.telemetry.landed)}},
      figures.telemetry.medians.value_or(TimeSpent{}));
  page.table(rows);
}

Reply run(const Invocation& call) {
  const auto count = static_cast<int>(call.number(days, 1, 366).value_or(14));
  auto project = open_project(call, Access::Read);
  const auto moment = project.begin_reading();
  return reply_with(Figures{compute_telemetry(project, count), count_states(project)});
}

}  // namespace

Command define() {
  return {.name = "telemetry",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "Show throughput, and where the time goes",
          .examples = {"telemetry --days 30"},
          .options = {days},
          .run = run};
}

}  // namespace control_room::telemetry_command
