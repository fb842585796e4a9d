#include "withdrawal.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "approval.hpp"
#include "control_room/domain/rules.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/engine/requests.hpp"
#include "control_room/sys/clock.hpp"
#include "git_session.hpp"
#include "job.hpp"

namespace control_room::engine {

Task await_base(Project& project, TaskId id) {
  auto task = project.store().require_task(id);
  const auto is_decided = [&] {
    task = project.store().require_task(id);
    return task.state != TaskState::Approved ||
           !std::holds_alternative<Advancing>(load_record(project, task).step) ||
           !GitSession::is_held(project);
  };
  if (task.state == TaskState::Approved) sys::wait_until(is_decided, std::chrono::seconds(5));
  return task;
}

bool may_withdraw(EventKind kind) {
  return is_approval(kind) || kind == EventKind::Cancel || kind == EventKind::Block ||
         kind == EventKind::Rework;
}

void answer_dropped_duties(Project& project, const Task& before, const Task& after, const Event& event) {
  const auto left = after.duties();
  const auto cause = fmt::format("a later `{}`", spec_of(event.kind).everyday);
  for (const auto& dropped : before.duties()) {
    const auto stands = [&](const RequestedDuty& each) {
      return each == dropped || (each.duty == Duty::Start && dropped.duty == Duty::Start);
    };
    if (dropped.event == 0 || dropped.duty == Duty::Release || dropped.duty == Duty::SetUp ||
        std::any_of(left.begin(), left.end(), stands))
      continue;
    store::LogEntry entry{.task = after.id, .kind = outcome::failed, .cause = dropped.event};
    if (dropped.duty == Duty::Land) {
      entry.kind = outcome::returned;
      entry.result = describe_return(
          {"APPROVAL_WITHDRAWN",
           fmt::format("The approval of {} was withdrawn by {}.", after.id.text(), cause), next_step(after)});
    } else {
      entry.result = {{"error", describe_error({"REQUEST_WITHDRAWN",
                                                fmt::format("A request for {} was withdrawn by {}.",
                                                            after.id.text(), cause),
                                                next_step(after)})}};
    }
    project.store().events().append(entry);
  }
}

bool withdraw_approval(Project& project, const store::LogEntry& request) {
  const Error cause("APPROVAL_WITHDRAWN",
                    "The approval of " + request.task.text() + " was interrupted, so nothing landed.",
                    "Approve again when it is ready.");
  auto events = project.store().events();
  {
    auto transaction = project.store().begin(Access::Write);
    if (events.load(request.sequence).result.is_null()) {
      events.set_result(request.sequence, describe_rejection(request, cause));
      transaction.commit();
      return true;
    }
  }
  await_base(project, request.task);
  return return_approval(project, request.task, event_behind(events.load(request.sequence)), cause)
      .has_value();
}

}  // namespace control_room::engine
