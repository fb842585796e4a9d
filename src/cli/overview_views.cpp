// The figures, the projects, and Codex's threads.
#include <fmt/format.h>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/text.hpp"
#include "views.hpp"

namespace control_room::cli {
namespace {

std::string describe_duration(const Json& seconds) {
  const auto whole = seconds.is_null() ? 0 : std::llround(seconds.get<double>());
  if (whole == 0) return "-";
  if (whole < 60) return fmt::format("{} s", whole);
  return whole < 3600 ? fmt::format("{} min", whole / 60)
                      : fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string first_line(const std::string& text) {
  constexpr std::size_t longest = 100;
  const auto trimmed = sys::trim(text);
  return sys::shorten(std::string(trimmed.substr(0, trimmed.find('\n'))), longest);
}

void show_thread(Page& page, const Json& thread, const std::string& indent) {
  constexpr std::size_t id_ending = 8;
  const auto role = text_at(thread, "role");
  auto standing =
      role == "CONTROL_ROOM" ? "the console" : (role == "EXCLUDED" ? "excluded" : text_at(thread, "taskId"));
  if (member(thread, "archived") == true) standing += " (archived)";
  page.table({{{indent + (indent.empty() ? sys::tail(text_at(thread, "threadId"), id_ending) : "subagent"),
                Colour::Bold},
               {text_at(thread, "name")},
               {text_at(thread, "outcome"),
                member(thread, "outcome") == "completed" ? Colour::Green : Colour::Yellow},
               {sys::local_text(sys::parse_timestamp(text_at(thread, "updatedAt"))), Colour::Dim},
               {standing, Colour::Cyan}}});
  for (const char* key : {"request", "result"}) {
    if (member(thread, key).is_string())
      page.line(fmt::format("{}  {:<9}{}", indent, key, first_line(text_at(thread, key))), Colour::Dim);
  }
  for (const auto& subagent : member(thread, "subagents")) show_thread(page, subagent, indent + "  ");
}

}  // namespace

void show_telemetry(Page& page, const Json& body) {
  std::vector<Row> rows(1);
  for (const char* heading : {"DAY", "LANDED", "WAITING", "RUNNING", "IN REVIEW"})
    rows.front().push_back({heading, Colour::Dim});
  for (const auto& day : member(body, "days")) {
    rows.push_back({{text_at(day, "date")}, {to_text(day.at("landed"))}});
    for (const char* key : {"waitingSeconds", "runningSeconds", "reviewSeconds"})
      rows.back().push_back({describe_duration(day.at(key))});
  }
  rows.push_back({{"Median task", Colour::Bold}, {"of " + to_text(body.at("landed"))}});
  for (const auto& median : member(body, "medianSeconds")) rows.back().push_back({describe_duration(median)});
  page.table(rows);
}

void show_projects(Page& page, const Json& body) {
  std::vector<Row> rows;
  for (const auto& project : member(body, "projects")) {
    rows.push_back({{member(project, "current") == true ? "*" : " "},
                    {text_at(project, "projectRoot"), Colour::Bold},
                    {text_at(project, "baseBranch"), Colour::Dim},
                    {describe_counts(member(project, "stateCounts"))}});
  }
  page.table(rows);
  for (const auto& warning : member(body, "warnings"))
    page.line("warning: " + warning.get<std::string>(), Colour::Yellow);
  if (rows.empty() && member(body, "warnings").empty())
    page.line("You have no projects. `control-room init` in a repository makes one.");
}

void show_threads(Page& page, const Json& body) {
  for (const auto& imported : member(body, "imported")) {
    const auto& task = member(imported, "task");
    page.line(fmt::format("{} {}: {}", member(imported, "created") == true ? "Added" : "Already",
                          text_at(task, "taskId"), text_at(task, "semanticName")));
  }
  if (!body.contains("threads")) return;
  for (const auto& thread : member(body, "threads")) show_thread(page, thread, "");
  page.line(member(body, "threads").empty()
                ? "Codex has no threads in this repository."
                : "`control-room import ID...` gives each of those threads a task.",
            Colour::Dim);
}

}  // namespace control_room::cli
