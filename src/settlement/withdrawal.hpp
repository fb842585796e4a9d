// Taking back an approval, or other Git work that was asked for and is not yet done.
#pragma once

#include "control_room/domain/log_entry.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

bool may_withdraw(EventKind kind);

// If the base is moving to the task's commit, this waits until it has. Only then is it known whether the
// approval can still be withdrawn.
Task wait_for_base_move(Project& project, TaskId id);

// Logs a "withdrawn" outcome for each request whose Git work this event has dropped.
void answer_dropped_git_work(Project& project, const Task& before, const Task& after, const Event& event);

// The same for the approvals that a cancel returns, of tasks that stood on it. Call it before `changes` are
// saved.
void answer_approvals_above(Project& project, const Changes& changes, TaskId canceled);

// For Ctrl-C. False if it is too late, or the approval has already come to an end.
bool withdraw_approval(Project& project, const LogEntry& request);

}  // namespace control_room
