// Taking back an approval, or other Git work that was asked for and is not yet done.
#pragma once

#include "control_room/domain/log_entry.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

bool may_withdraw(EventKind kind);

// If the base is moving to the task's commit, this waits until it has. Only then is it known whether the
// approval can still be withdrawn.
Task await_base(Project& project, TaskId id);

// A request whose Git work is dropped must not look as if it had been carried out.
void answer_dropped_git_work(Project& project, const Task& before, const Task& after, const Event& event);

// For Ctrl-C. False if it is too late, or the approval has already come to an end.
bool withdraw_approval(Project& project, const LogEntry& request);

}  // namespace control_room
