// The inbox, the schedules, and the runner's news.
#include <fmt/format.h>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/text.hpp"
#include "views.hpp"

namespace control_room::cli {
namespace {

std::string local_time(const Json& object, const char* key) {
  return member(object, key).is_null() ? "-" : sys::local_text(sys::parse_timestamp(text_at(object, key)));
}

// The bar keeps an agent's text from passing for a line of ours.
void show_quoted(Page& page, const std::string& text, Colour colour = Colour::Plain) {
  for (const auto line : sys::split(sys::trim(text), '\n')) page.line("  | " + std::string(line), colour);
}

void show_need(Page& page, const Json& need, const std::string& prefix) {
  static const std::map<std::string, std::pair<const char*, const char*>> wording{
      {"review",
       {"is ready for review", "`control-room diff {0}`, then `approve {0}` or `rework {0} --summary TEXT`"}},
      {"answer", {"asks", "Answer in its thread, or with `control-room rework {0} --summary TEXT`"}},
      {"permission",
       {"asks for permission", "`control-room permit {0} --request {1}` allows it; add --decline to say no"}},
      {"unblock",
       {"is blocked", "`control-room resume {0}` goes on with it, or `rework {0} --summary TEXT`"}}};
  const auto& task = member(need, "task");
  const auto& request = member(need, "request");
  const auto& [what, advice] = wording.at(text_at(need, "need"));
  page.line(fmt::format("{}{} {}: {}", prefix, text_at(task, "taskId"), what, text_at(task, "semanticName")),
            Colour::Bold);
  show_quoted(page, text_at(request, "reason"), Colour::Dim);
  show_quoted(page, text_at(need, "text"));
  show_quoted(page, text_at(need, "problem"), Colour::Red);
  if (member(request, "folder").is_string())
    page.line("  In " + sys::printable(text_at(request, "folder")), Colour::Dim);
  page.line(
      "  " + fmt::format(fmt::runtime(advice), text_at(task, "taskId"), text_at(request, "requestId")) + ".",
      Colour::Dim);
}

}  // namespace

void show_inbox(Page& page, const Json& body) {
  for (const auto& need : member(body, "inbox")) show_need(page, need, "");
  if (member(body, "inbox").empty()) page.line("Nothing needs you.");
}

void show_schedules(Page& page, const Json& body) {
  const auto& changed = member(body, "schedule");
  if (member(body, "action") == "run")
    page.line("Added and enqueued " + text_at(changed, "lastTaskId") + ".");
  if (member(body, "action") == "remove") page.line("Removed " + text_at(changed, "scheduleId") + ".");

  std::vector<Row> rows(1);
  for (const char* heading : {"ID", "NAME", "EVERY", "AGENT", "NEXT RUN", "LAST RUN"})
    rows.front().push_back({heading, Colour::Dim});
  for (const auto& schedule : member(body, "schedules")) {
    rows.push_back({{text_at(schedule, "scheduleId"), Colour::Bold},
                    {text_at(schedule, "name")},
                    {text_at(schedule, "every")},
                    {text_at(schedule, "agent")},
                    {member(schedule, "paused") == true ? "paused" : local_time(schedule, "nextRunAt")},
                    {local_time(schedule, "lastRunAt")},
                    {text_at(schedule, "lastTaskId")}});
  }
  if (rows.size() == 1)
    return page.line("There are no schedules. `control-room help schedule` shows how to add one.");
  page.table(rows);
  if (member(body, "working") == false)
    page.line("They fire only while `control-room work` is running.", Colour::Yellow);
}

void show_news(Page& page, const Json& news) {
  static const std::map<std::string, const char*> wording{
      {"started", "is starting"},   {"scheduled", "was added by its schedule"},
      {"review", "reached review"}, {"asks", "was waiting for you"},
      {"blocked", "was blocked"},   {"landed", "has landed"}};
  const auto time = local_time(news, "createdAt") + "  ";
  if (member(news, "need").is_object()) return show_need(page, member(news, "need"), time);
  const auto& task = member(news, "task");
  if (task.is_null()) return page.line(time + text_at(news, "text"), Colour::Dim);
  page.line(fmt::format("{}{} {}: {}", time, text_at(task, "taskId"), wording.at(text_at(news, "event")),
                        text_at(task, "semanticName")));
}

}  // namespace control_room::cli
