#include "control_room/reports/brief.hpp"

#include "control_room/knowledge/context.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/records/knowledge_records.hpp"
#include "control_room/records/workspace_record.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

bool lacks_model(Project& project, const Task& task) {
  return task.has_chat() && project.load_notes(task.id).baseline_model.empty();
}

}  // namespace

Brief write_brief(Project& project, const Task& task) {
  return {.task = task,
          .project_root = project.root().string(),
          .workspace = project.workspace_of(task).string(),
          .base = project.base(),
          .packet = load_review_packet(project, task),
          .needs_model = lacks_model(project, task),
          .setup_failure = load_setup_failure(project, task.id),
          .context = build_context(project, task, usual_context_bytes).text,
          .instruction = write_instruction(project, task)};
}

std::string write_instruction(Project& project, const Task& task) {
  const bool needs_model = lacks_model(project, task);
  const auto workspace = project.workspace_of(task).string();
  const auto setup_failure = load_setup_failure(project, task.id);
  const auto changes = load_open_change_requests(project, task.id);
  const auto instruction = sys::format(
      "{}{}, not a user's message: {} is running. {}{}, changing files only in {}. "
      "Do not stage, commit or switch branch. When it is verified, run `control-room review`.",
      brief_opening, task.pending_brief == 0 ? "" : sys::format(" {}", task.pending_brief), task.id.text(),
      needs_model ? "Before any edit, record its mental model with `control-room model`. " : "",
      changes.empty() ? "Implement the agreed plan" : "Do what the user asks below", workspace);
  return instruction + (has_more_than_brief(project, task) ? " First read `control-room context`." : "") +
         (setup_failure.empty() ? "" : "\n" + setup_failure) +
         (changes.empty() ? "" : "\n\n" + sys::join(changes, "\n\n"));
}

bool has_more_than_brief(Project& project, const Task& task) {
  return !task.dependencies.empty() || !project.load_notes(task.id).card.empty() ||
         !load_facts(project).empty();
}

}  // namespace control_room
