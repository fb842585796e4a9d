// Reading a workspace for an approval, and returning one that cannot land.
//
// An approval can be withdrawn or replaced at any moment until the base moves, so every write checks that it
// stands.
#pragma once

#include "control_room/git/repository.hpp"
#include "control_room/records/approval_record.hpp"
#include "control_room/records/outcomes.hpp"

namespace control_room {

// False, with nothing stored, if it has been withdrawn. A revision with no number gets one.
bool update_approval(Project& project, TaskId task, Approval& approval);
Error approval_withdrawn();

// A blank one, if nothing has been stored for the request that waits.
Approval load_waiting_approval(Project& project, const Task& task);

bool is_current(Project& project, TaskId task, std::int64_t event);

// Records the workspace as a revision under a ref. Any failure is stored in the `refusal`.
Approval read_approval(Project& project, git::Repository& repository, const Task& task, const Event& request);
// The same without the Git lock. Nothing while a Git step is changing the workspace.
std::optional<Approval> read_approval_if_idle(Project& project, const Task& task, const Event& request);
// For an approval that had to wait for such a step. Call it with the task's landing lease.
void complete_approval(Project& project, const Task& task);
// Whether the approval that waits is for the same files as `request`, with the same options.
bool repeats_approval(Project& project, const Task& task, const Event& request);
// Whether it is too late to withdraw the approval that waits. Exact inside a write transaction.
bool is_landing(Project& project, const Task& task);

// Puts the task back in the state that it came from, unless that approval is over or `is_landing`. After a
// failed check, an agent's task goes back to its agent instead.
std::optional<Outcome> return_approval(Project& project, TaskId task, std::int64_t event, const Error& cause);

}  // namespace control_room
