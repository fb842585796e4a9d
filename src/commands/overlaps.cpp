#include "control_room/review/overlaps.hpp"

#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/views/review_text.hpp"

namespace control_room::overlaps_command {
namespace {

struct Listing {
  std::vector<Overlap> overlaps;
};

void to_json(Json& json, const Listing& listing) { json["overlaps"] = listing.overlaps; }

void show(Page& page, const Listing& listing) {
  show_overlaps(page, listing.overlaps);
  if (listing.overlaps.empty()) page.line("No active task's changes meet another's, or the base's.");
}

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  return reply_with(Listing{find_overlaps(project, find_named_task(project, call))});
}

}  // namespace

Command define() {
  return {.name = "overlaps",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "Show where active tasks meet each other or the base",
          .examples = {"overlaps", "overlaps T3"},
          .options = {reworded(task_argument, "Only this task's"), task_option},
          .run = run};
}

}  // namespace control_room::overlaps_command
