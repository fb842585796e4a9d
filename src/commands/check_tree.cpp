#include "control_room/dispatch/command.hpp"
#include "control_room/train/train_checks.hpp"

namespace control_room::check_tree_command {
namespace {

constexpr Option tree{"TREE", "ID", "The tree that it would land as", true};
constexpr Option certain{"--certain", "", "All that lands before it has passed"};

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  check_train_tree(project, find_named_task(project, call).value(), {call.line(tree)}, call.has(certain));
  return {};
}

}  // namespace

Command define() {
  return {.name = "check-tree",
          .group = Group::Internal,
          .permission = for_terminal,
          .summary = "Check one tree of the train; `work` and `approve` start this",
          .options = {{task_argument.name, "T", "The task", true}, tree, certain},
          .run = run,
          .runs_until_stopped = true};
}

}  // namespace control_room::check_tree_command
