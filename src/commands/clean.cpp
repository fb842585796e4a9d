#include "control_room/checks/check_checkout.hpp"
#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/workspace/saved_work.hpp"

namespace control_room::clean_command {
namespace {

constexpr Option deletes{"--delete", "", "Delete them, for good"};

struct Listing {
  SavedWork saved;
  bool has_deleted = false;  // those that are not in use
};

void to_json(Json& json, const Listing& listing) {
  const auto list = [&](const std::vector<SavedItem>& items, const char* key) {
    auto listed = Json::array();
    for (const auto& item : items)
      listed.push_back({{"taskId", item.task},
                        {key, item.name},
                        {"inUse", item.in_use},
                        {"deleted", listing.has_deleted && !item.in_use}});
    return listed;
  };
  json = {{"leftovers", list(listing.saved.leftovers, "path")}, {"refs", list(listing.saved.refs, "ref")}};
}

void show(Page& page, const Listing& listing) {
  std::vector<Row> rows;
  bool has_unused = false;
  for (const auto& items : {listing.saved.leftovers, listing.saved.refs}) {
    for (const auto& item : items) {
      has_unused = has_unused || !item.in_use;
      rows.push_back({{item.task.text()},
                      {item.in_use ? "in use" : (listing.has_deleted ? "deleted" : "kept"), Colour::Dim},
                      {item.name}});
    }
  }
  page.table(rows);
  if (rows.empty()) page.line("Nothing is set aside.");
  if (has_unused && !listing.has_deleted)
    page.line("`control-room clean --delete` deletes those that are not in use, for good.", Colour::Dim);
}

Reply run(const Invocation& call) {
  auto project = open_project(call, call.has(deletes) ? Access::Write : Access::Read);
  const auto task = find_named_task(project, call);
  if (!call.has(deletes)) return reply_with(Listing{list_saved_work(project, task)});
  auto saved = delete_saved_work(project, task);
  if (!task) remove_idle_check_checkouts(project);
  return reply_with(Listing{std::move(saved), true});
}

}  // namespace

Command define() {
  return {.name = "clean",
          .group = Group::Project,
          .permission = for_threads_that_ask,
          .summary = "List the leftovers and saved refs, or delete them",
          .examples = {"clean", "clean T3 --delete"},
          .options = {reworded(task_argument, "Only this task's"), task_option, deletes},
          .run = run};
}

}  // namespace control_room::clean_command
