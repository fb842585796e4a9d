#include "control_room/dispatch/command.hpp"
#include "membership.hpp"

namespace control_room::exclude_command {
namespace {

constexpr Option reason{"--reason", "TEXT", "Why", true};

Reply run(const Invocation& call) {
  const auto thread = call.line(thread_option);
  auto project = open_project(call, Access::Write);
  return reply_with_json(keep_out(project, thread, call.value(reason)));
}

}  // namespace

Command define() {
  return {.name = "exclude",
          .group = Group::Protocol,
          .permission = for_editors,
          .summary = "Keep an unregistered thread out",
          .examples = {"exclude --thread-id 019a --reason brand-forge"},
          .options = {thread_option, reason},
          .run = run};
}

}  // namespace control_room::exclude_command
