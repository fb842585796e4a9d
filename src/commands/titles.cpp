#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::titles_command {
namespace {

struct Listing {
  std::vector<Title> titles;
};

void to_json(Json& json, const Listing& listing) { json["titles"] = listing.titles; }

void show(Page& page, const Listing& listing) {
  std::vector<Row> rows;
  for (const auto& title : listing.titles) rows.push_back({{title.text}, {title.thread, Colour::Dim}});
  page.table(rows);
}

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto moment = project.begin_reading();
  std::map<TaskId, Title> by_number;
  for (const auto& task : project.load_queue()) by_number[task.id] = Title::of(task);
  for (const auto& task : project.load_inactive_tasks()) by_number[task.id] = Title::of(task);
  Listing listing;
  for (auto& [id, title] : by_number) listing.titles.push_back(std::move(title));
  return reply_with(std::move(listing));
}

}  // namespace

Command define() {
  return {.name = "titles",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "List every task's thread title",
          .examples = {"titles"},
          .run = run};
}

}  // namespace control_room::titles_command
