#include "control_room/workspace/stack.hpp"

#include "control_room/domain/landing_order.hpp"
#include "control_room/git/commits.hpp"
#include "control_room/records/approval_record.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/workspace/revisions.hpp"

namespace control_room {
namespace {

std::int64_t presented_number(Project& project, const Task& task) {
  if (task.has_landed()) return 0;
  const auto approval = task.state == TaskState::Approved ? find_approval(project, task.id) : std::nullopt;
  return approval && approval->revision ? approval->revision->number : task.reviewed_revision;
}

Error cannot_carry(const Task& task, const Task& below, const std::vector<std::string>& conflicts) {
  return {ErrorCode::CannotCarry,
          sys::format("{} stands on {}, which conflicts with what is under it in {}.", task.id.text(),
                      below.id.text(), sys::abbreviate_list(conflicts)),
          sys::format("That has to be settled in {} first.", below.id.text())};
}

}  // namespace

std::optional<Revision> find_presented_revision(Project& project, git::Repository& repository,
                                                const Task& task) {
  return find_revision(project, repository, task.id, presented_number(project, task));
}

Stack build_stack(Project& project, git::Repository& repository, const Task& task, const ObjectId& base_tip) {
  Stack stack{base_tip, base_tip};
  for (const auto& below : load_tasks_below(project.tasks(), task)) {
    if (below.state == TaskState::Canceled) return {.obstacle = stands_on_canceled(task.id, below.id)};
    const auto revision = find_presented_revision(project, repository, below);
    if (!revision) continue;
    const auto merged = carry_onto(repository, *revision, stack.commit);
    if (!merged.conflicts.empty()) return {.obstacle = cannot_carry(task, below, merged.conflicts)};
    const auto& subject = below.proposed_subject.empty() ? below.name : below.proposed_subject;
    stack.commit =
        git::write_repeatable_commit(repository, merged.tree, stack.commit,
                                     sys::format("{} ({}, not landed yet)", subject, below.id.text()));
    stack.revisions[below.id] = revision->number;
  }
  return stack;
}

void note_stack(WorkspaceRecord& record, const Stack& stack) {
  record.base_commit = stack.commit;
  record.stack_base = stack.commit == stack.base_tip ? ObjectId{} : stack.base_tip;
  record.stacked_revisions = stack.revisions;
}

std::vector<TaskId> list_dropped_tasks(Project& project, const Task& task) {
  auto stacked = load_workspace_record(project, task).stacked_revisions;
  for (const auto& below : load_tasks_below(project.tasks(), task)) stacked.erase(below.id);
  std::vector<TaskId> dropped;
  for (const auto& [id, revision] : stacked) {
    if (!project.require_task(id).has_landed()) dropped.push_back(id);
  }
  return dropped;
}

bool has_stale_stack(Project& project, git::Repository& repository, const Task& task) {
  const auto stacked = load_workspace_record(project, task).stacked_revisions;
  for (const auto& below : load_tasks_below(project.tasks(), task)) {
    const auto had = stacked.contains(below.id) ? stacked.at(below.id) : 0;
    const auto number = presented_number(project, below);
    if (number == 0 || number == had) continue;
    // A task that has only been synced has a new revision of the same change.
    const auto earlier = find_revision(project, repository, below.id, had);
    const auto later = find_revision(project, repository, below.id, number);
    if (later && (!earlier || !list_changed_between(repository, *earlier, *later).empty())) return true;
  }
  return !list_dropped_tasks(project, task).empty();
}

}  // namespace control_room
