#include "control_room/dispatch/command.hpp"
#include "control_room/installation/installation.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::uninstall_command {
namespace {

struct Removed : Installation {};

void to_json(Json& json, const Removed& removed) {
  json = {{"installed", false},
          {"updated", !removed.files.empty()},
          {"files", removed.files},
          {"notes", removed.notes}};
}

void show(Page& page, const Removed& removed) {
  page.line(removed.files.empty()
                ? "Nothing is installed."
                : "Removed the skill, its rule and its hooks. Your projects' state is untouched.");
  for (const auto& note : removed.notes) page.line(note, Colour::Yellow);
}

Reply run(const Invocation& /*call*/) { return reply_with(Removed{uninstall()}); }

}  // namespace

Command define() {
  return {.name = "uninstall",
          .group = Group::Project,
          .permission = for_threads_that_ask,
          .summary = "Take back what install added",
          .examples = {"uninstall"},
          .run = run};
}

}  // namespace control_room::uninstall_command
