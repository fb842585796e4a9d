#include "withdrawal.hpp"

#include <algorithm>

#include "control_room/domain/event_table.hpp"
#include "control_room/domain/landing_order.hpp"
#include "control_room/landing/approval.hpp"
#include "control_room/project/git_lock.hpp"
#include "control_room/protocol/request_results.hpp"
#include "control_room/records/workspace_record.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/train/repairs.hpp"

namespace control_room {

Task wait_for_base_move(Project& project, TaskId id) {
  auto task = project.require_task(id);
  const auto is_decided = [&] {
    task = project.require_task(id);
    return task.approval_event() == 0 ||
           load_workspace_record(project, task).find_step<Advancing>() == nullptr ||
           !GitLock::is_held(project);
  };
  if (task.approval_event() != 0) sys::wait_until(is_decided, std::chrono::seconds(5));
  return task;
}

bool may_withdraw(EventKind kind) {
  return is_approval(kind) || kind == EventKind::Cancel || kind == EventKind::Block ||
         kind == EventKind::Rework;
}

void answer_dropped_git_work(Project& project, const Task& before, const Task& after, const Event& event) {
  const auto left = after.all_git_work();
  const auto cause = sys::format("a later `{}`", spec_of(event.kind).everyday);
  for (const auto& dropped : before.all_git_work()) {
    const auto stands = [&](const RequestedGitWork& each) {
      return each == dropped || (each.git_work == GitWork::Start && dropped.git_work == GitWork::Start);
    };
    if (dropped.event == 0 || dropped.git_work == GitWork::Release || dropped.git_work == GitWork::SetUp ||
        dropped.git_work == GitWork::Restore || std::any_of(left.begin(), left.end(), stands))
      continue;
    if (dropped.git_work == GitWork::Land) {
      const Error error(ErrorCode::ApprovalWithdrawn,
                        sys::format("The approval of {} was withdrawn by {}.", after.id.text(), cause),
                        next_step(after));
      log_outcome(project, {after.id, dropped.event, outcome::Returned{error}});
    } else {
      const Error error(ErrorCode::RequestWithdrawn,
                        sys::format("A request for {} was withdrawn by {}.", after.id.text(), cause),
                        next_step(after));
      log_outcome(project, {after.id, dropped.event, outcome::Failed{error}});
    }
  }
}

void answer_approvals_above(Project& project, const Changes& changes, TaskId canceled) {
  for (const auto& task : changes.tasks) {
    const auto approval = project.require_task(task.id).approval_event();
    if (task.id != canceled && approval != task.approval_event())
      log_outcome(project, {task.id, approval, outcome::Returned{stands_on_canceled(task.id, canceled)}});
  }
}

bool withdraw_approval(Project& project, const LogEntry& request) {
  const Error cause(ErrorCode::ApprovalWithdrawn,
                    "The approval of " + request.task.text() + " was interrupted, so nothing landed.",
                    "Approve again when it is ready.");
  auto events = project.store().events();
  {
    auto transaction = project.store().begin(Access::Write);
    if (events.load(request.sequence).is_pending()) {
      events.set_result(request.sequence, write_rejection(request, cause));
      transaction.commit();
      return true;
    }
    const auto repair = find_repair(project, request.task);
    if (repair && repair->approval == original_request(events.load(request.sequence))) {
      end_repair(project, project.require_task(request.task));
      transaction.commit();
      return true;
    }
  }
  wait_for_base_move(project, request.task);
  return return_approval(project, request.task, original_request(events.load(request.sequence)), cause)
      .has_value();
}

}  // namespace control_room
