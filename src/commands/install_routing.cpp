#include "control_room/dispatch/command.hpp"
#include "control_room/protocol/project_file_shapes.hpp"
#include "control_room/records/value_json.hpp"

namespace control_room::install_routing_command {
namespace {

struct Updated {
  FileState instructions;
  FileState ignore;
};

void to_json(Json& json, const Updated& updated) {
  json = project_file_json(ProjectFile::Instructions, updated.instructions);
  json["worktreeIgnore"] = project_file_json(ProjectFile::Ignore, updated.ignore);
}

Reply run(const Invocation& call) {
  const auto root = open_project(call, Access::Write).root();
  const Updated updated{update_project_file(root, ProjectFile::Instructions),
                        update_project_file(root, ProjectFile::Ignore)};
  return reply_with_json(updated,
                         updated.ignore.failure ? updated.ignore.failure : updated.instructions.failure);
}

}  // namespace

Command define() {
  return {.name = "install-routing",
          .group = Group::Protocol,
          .permission = for_threads_that_ask,
          .summary = "Write the routing block and the ignore line",
          .examples = {"install-routing"},
          .run = run};
}

}  // namespace control_room::install_routing_command
