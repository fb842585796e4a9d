#include "control_room/dispatch/command.hpp"
#include "control_room/domain/reported_paths.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/review/task_change.hpp"

namespace control_room::diff_command {
namespace {

constexpr Option stat{"--stat", "", "Only the files and how much each changed"};
constexpr Option since_review{
    "--since-review", "", "Only what changed between the last two reviews, without what the base brought"};

struct Change {
  TaskId task;
  TaskDiff diff;
};

void to_json(Json& json, const Change& change) {
  const auto& diff = change.diff;
  json = {{"taskId", change.task},           {"baseCommit", or_null(diff.from)}, {"tree", or_null(diff.tree)},
          {"files", for_report(diff.files)}, {"fileCount", diff.files.size()},   {"diff", diff.text}};
}

Colour colour_of_patch_line(std::string_view line) {
  if (line.starts_with("diff --git") || line.starts_with("+++ ") || line.starts_with("--- "))
    return Colour::Bold;
  if (line.starts_with("@@")) return Colour::Cyan;
  if (line.starts_with('+')) return Colour::Green;
  return line.starts_with('-') ? Colour::Red : Colour::Plain;
}

void show(Page& page, const Change& change) { page.exact(change.diff.text, colour_of_patch_line); }

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  const auto task = require_task(project, call);
  const auto form = call.has(stat) ? DiffForm::Summary : DiffForm::Patch;
  return reply_with(Change{task.id, call.has(since_review) ? diff_since_review(project, task, form)
                                                           : diff_task(project, task, form)});
}

}  // namespace

Command define() {
  return {.name = "diff",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "Show a task's own change",
          .examples = {"diff T3", "diff T3 --stat", "diff T3 --since-review"},
          .options = {task_argument, task_option, stat, since_review},
          .run = run,
          .completes_task = [](const Task& task) { return task.has_workspace || task.has_landed(); }};
}

}  // namespace control_room::diff_command
