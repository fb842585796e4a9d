// Taking back an approval, or other Git work that was asked for and is not yet done.
#pragma once

#include "control_room/engine/project.hpp"

namespace control_room::engine {

bool may_withdraw(EventKind kind);

// Moving the base takes a moment, and then it is known whether the approval can still be withdrawn.
Task await_base(Project& project, TaskId id);

// A request whose Git work is dropped must not look as if it had been carried out.
void answer_dropped_duties(Project& project, const Task& before, const Task& after, const Event& event);

// For Ctrl-C. False if it is too late, or the approval has already come to an end.
bool withdraw_approval(Project& project, const store::LogEntry& request);

}  // namespace control_room::engine
