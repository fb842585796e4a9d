#include "control_room/dispatch/manual.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::version_command {
namespace {

struct Version {
  std::string number;
};

void to_json(Json& json, const Version& version) { json["version"] = version.number; }

void show(Page& page, const Version& version) { page.line(version.number); }

Reply run(const Invocation& /*call*/) { return reply_with(Version{std::string(program_version())}); }

}  // namespace

Command define() {
  return {.name = "version",
          .group = Group::Project,
          .permission = for_everyone,
          .summary = "Print the version",
          .examples = {"version"},
          .run = run};
}

}  // namespace control_room::version_command
