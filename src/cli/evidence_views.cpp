// Checks, overlaps, cards, facts and documents.
#include <fmt/format.h>

#include "control_room/domain/card.hpp"
#include "control_room/domain/ids.hpp"
#include "views.hpp"

namespace control_room::cli {

void show_checks(Page& page, const Json& checks) {
  std::vector<Row> rows;
  for (const auto& check : checks) {
    const bool passed = member(check, "passed") == true;
    rows.push_back(
        {{passed ? "passed" : "failed", passed ? Colour::Green : Colour::Red},
         {text_at(check, "name")},
         {member(check, "cached") == true ? "remembered for this tree"
                                          : fmt::format("{:.1f} s{}", check.value("seconds", 0.0),
                                                        check.contains("retried") ? ", run again alone" : ""),
          Colour::Dim}});
  }
  page.table(rows);
}

void show_overlaps(Page& page, const Json& overlaps) {
  std::vector<Row> rows;
  for (const auto& overlap : overlaps) {
    const bool conflict = member(overlap, "conflict") == true;
    const auto& tasks = member(overlap, "taskIds");
    rows.push_back({{tasks.front().get<std::string>() + " and " +
                     (tasks.size() == 1 ? "the base" : tasks.back().get<std::string>())},
                    {conflict ? "conflict in" : "merge cleanly in", conflict ? Colour::Red : Colour::Yellow},
                    {list_of(member(overlap, conflict ? "conflicts" : "files"))}});
  }
  page.table(rows);
}

std::vector<Row> card_rows(const Json& card) {
  std::vector<Row> rows;
  if (member(card, "goal").is_string()) rows.push_back({{"Goal", Colour::Dim}, {text_at(card, "goal")}});
  for (const auto& [key, label] : card_lists) {
    for (const auto& item : member(card, key))
      rows.push_back({{label, Colour::Dim}, {item.get<std::string>()}});
  }
  return rows;
}

std::string describe_landing(const Json& landing) {
  static const std::map<std::string, const char*> places{{"terminal", "in a terminal"},
                                                         {"codex", "in Codex"},
                                                         {"board", "on the board"},
                                                         {"telegram", "on Telegram"}};
  const auto& approver = member(landing, "approvedBy");
  const auto place = places.find(text_at(approver, "channel"));
  const auto commit = text_at(landing, "commit");
  auto text =
      fmt::format("{}, tree {}, approved by {} {}", commit.empty() ? "no commit" : ObjectId{commit}.brief(),
                  ObjectId{text_at(landing, "approvedTree")}.brief(), text_at(approver, "user"),
                  place == places.end() ? "elsewhere" : place->second);
  auto names = Json::array();
  for (const auto& check : member(landing, "checks")) names.push_back(member(check, "name"));
  if (member(landing, "checksSkipped") == true) return text + "; checks skipped";
  return names.empty() ? text : text + "; passed " + list_of(names);
}

void show_facts(Page& page, const Json& body) {
  if (!body.contains("facts"))
    return page.line(
        fmt::format("{} {}.", body.contains("forgotten") ? "Forgot" : "Remembered as", text_at(body, "id")));
  std::vector<Row> rows;
  for (const auto& fact : member(body, "facts"))
    rows.push_back(
        {{text_at(fact, "id"), Colour::Bold}, {text_at(fact, "kind"), Colour::Dim}, {text_at(fact, "text")}});
  page.table(rows);
  if (rows.empty()) page.line("Nothing is remembered. `control-room help remember` shows how.");
}

void show_documents(Page& page, const Json& body) {
  std::vector<Row> rows;
  for (const auto& document : member(body, "documents")) {
    const auto state = text_at(document, "state");
    const auto& changed = member(document, "changedFiles");
    rows.push_back(
        {{state, state == "implemented" ? Colour::Green : (changed.empty() ? Colour::Dim : Colour::Red)},
         {text_at(document, "path")},
         {text_at(document, "taskId"), Colour::Bold},
         {changed.empty() ? "" : "changed: " + list_of(changed), Colour::Dim}});
  }
  page.table(rows);
  if (rows.empty())
    page.line("No document matches. `control-room config set docs 'GLOB,GLOB'` says where they are.");
}

}  // namespace control_room::cli
