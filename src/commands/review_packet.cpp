#include "control_room/dispatch/command.hpp"

namespace control_room::review_packet_command {
namespace {

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  return reply_with_json(load_review_packet(project, require_task(project, call)));
}

}  // namespace

Command define() {
  return {.name = "review-packet",
          .group = Group::Protocol,
          .permission = for_readers,
          .summary = "Show a task's mental model and decisions",
          .examples = {"review-packet --task T3"},
          .options = {task_argument, task_option},
          .run = run};
}

}  // namespace control_room::review_packet_command
