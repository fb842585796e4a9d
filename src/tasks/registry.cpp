#include "control_room/tasks/registry.hpp"

#include "control_room/domain/rules.hpp"
#include "control_room/records/outcomes.hpp"
#include "control_room/store/store.hpp"

namespace control_room {
namespace {

void require_not_console(const Membership& membership) {
  if (membership.role != Role::Console) return;
  throw Error(ErrorCode::ConsoleThread, "This thread is the Control Room console, which never has a task.",
              "Plan the change in a new top-level thread.");
}

void log_membership(Project& project, const Task& task, const char* kind) {
  log_occurrence(project,
                 {.task = task.id, .kind = kind, .payload = {{"name", task.name}}, .caller = task.thread_id});
}

}  // namespace

Membership load_membership(Project& project, const std::string& thread) {
  if (thread.empty()) return {};
  if (thread == project.record().console_thread) return {Role::Console};
  Membership membership{Role::Unregistered, project.find_task_of_thread(thread),
                        project.store().find_exclusion(thread)};
  if (membership.task) membership.role = Role::Worker;
  if (membership.exclusion) membership.role = Role::Excluded;
  return membership;
}

Task create_task(Project& project, const TaskDraft& draft) {
  Task task{.name = draft.name, .thread_id = draft.thread, .agent = draft.agent};
  project.save([&](ProjectRecord& record) { task.id.number = record.next_task.number++; });
  project.store().save(task);
  if (!draft.card.empty()) project.store().save(Changes{.notes = {{task.id, Notes{.card = draft.card}}}});
  log_membership(project, task, "REGISTERED");
  return task;
}

Registration register_task(Project& project, const TaskDraft& draft, Exclusions exclusions, Titles title) {
  const auto& thread = draft.thread;
  if (project.location().in_foreign_worktree) {
    throw Error(ErrorCode::ForeignWorktree, "This folder is in a worktree that ControlRoom did not make.",
                "Register from " + project.root().string() + "; in Codex, use Hand off > Local first.");
  }
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  const auto membership = load_membership(project, thread);
  require_not_console(membership);
  if (membership.role == Role::Worker) return {membership.task.value()};

  const bool adopted = membership.role == Role::Excluded;
  if (adopted && exclusions == Exclusions::Respect) {
    throw Error(ErrorCode::ThreadExcluded, "This thread is excluded from ControlRoom.",
                "`control-room join NAME` brings it back.");
  }
  if (adopted) store.remove_exclusion(thread);

  Task task;
  if (membership.task) {
    TaskEdits edits(store);
    throw_if(apply(edits, {EventKind::Reopen, membership.task->id}, {}).refusal);
    edits.edit(membership.task->id).name = draft.name;
    task = std::move(edits).finish().tasks.at(0);
    store.save(task);
    log_membership(project, task, "READOPTED");
  } else {
    task = create_task(project, draft);
  }
  if (title == Titles::Handed) store.mark_title_handed(task);
  transaction.commit();
  return {task, !membership.task, adopted};
}

Task hand_task_to(Project& project, TaskId id, const std::string& thread) {
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  const auto membership = load_membership(project, thread);
  require_not_console(membership);
  auto task = store.require_task(id);
  if (task.thread_id == thread && task.agent.empty()) return task;
  if (membership.task && membership.task->id != id) {
    throw Error(ErrorCode::ThreadRegistered,
                "This thread already has the task " + membership.task->id.text() + ".",
                "Take " + id.text() + " over from a new thread.");
  }
  if (task.thread_id != thread) retire_title(project, task);
  task.thread_id = thread;
  task.agent.clear();
  task.awaiting_user = false;
  task.pending_brief = 0;
  store.remove_exclusion(thread);
  store.save(task);
  store.forget_title(id);
  log_membership(project, task, "HANDED_OVER");
  transaction.commit();
  return task;
}

bool exclude_thread(Project& project, const std::string& thread, const std::string& reason) {
  auto transaction = project.store().begin(Access::Write);
  const auto membership = load_membership(project, thread);
  require_not_console(membership);
  if (membership.role == Role::Excluded) return false;
  if (membership.task) {
    const auto id = membership.task->id.text();
    throw Error(ErrorCode::ThreadRegistered, "This thread already has the task " + id + ".",
                "`control-room leave " + id + "` cancels it and excludes the thread.");
  }
  project.store().add_exclusion(thread, reason);
  transaction.commit();
  return true;
}

}  // namespace control_room
