#include "control_room/dispatch/command.hpp"
#include "control_room/installation/hook_settings.hpp"
#include "control_room/installation/installation.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/format.hpp"

namespace control_room::install_command {
namespace {

struct Installed : Installation {};

void to_json(Json& json, const Installed& installed) {
  json = {{"installed", true},
          {"updated", !installed.files.empty()},
          {"skillPath", installed.skill.string()},
          {"rulesPath", installed.rules.string()},
          {"hooksPath", hooks_file().string()},
          {"files", installed.files},
          {"notes", installed.notes}};
}

void show(Page& page, const Installed& installed) {
  const bool updated = !installed.files.empty();
  page.line(sys::format("{} {}, with its rule in {}.",
                        updated ? "Installed the skill in" : "The skill is already current in",
                        installed.skill.string(), installed.rules.string()));
  if (updated) page.line("Restart Codex, then send `$control-room init` in your project.");
  for (const auto& note : installed.notes) page.line(note, Colour::Yellow);
}

Reply run(const Invocation& /*call*/) { return reply_with(Installed{install(list_allow_listed_commands())}); }

}  // namespace

Command define() {
  return {.name = "install",
          .group = Group::Project,
          .permission = for_threads_that_ask,
          .summary = "Add the skill, its allow rule and its hooks to Codex",
          .examples = {"install"},
          .run = run};
}

}  // namespace control_room::install_command
