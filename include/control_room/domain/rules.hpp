// The task lifecycle. The same records, event and facts always give the same result.
#pragma once

#include <string>
#include <string_view>

#include "control_room/domain/events.hpp"

namespace control_room {

// What the repository and the hooks say about an event, looked up before the rules run.
struct Facts {
  std::string start_obstacle;  // why the task cannot be given the workspace that it asks for
  bool from_own_thread = false;
  bool from_elsewhere = false;     // hooks show that the task's own thread did not ask
  bool workspace_missing = false;  // its worktree has been deleted by hand
  bool repeats_approval = false;   // the approval that waits is for the same files, with the same options
  bool is_landing = false;         // the base is moving to the approved commit, or has moved
};

// Refuses a request whose task is in the wrong state, or whose arguments cannot be right.
void admit(Records& records, const Event& event);
// Returns the protocol's name for what happened. Throws to reject the event.
std::string_view apply(Ledger& ledger, const Event& event, const Facts& facts);

// A reopened task goes back to the workspace that was kept for it, and an agent always gets a worktree.
WorkspaceMode mode_for(const Task& task, WorkspaceMode requested);

// What to do next with a task, as advice to a user.
std::string next_step(const Task& task);

std::string cannot_start(TaskId task, const std::string& obstacle);

// The results of Git steps.
void mark_started(Ledger& ledger, Task& task);
void mark_landed(Ledger& ledger, Task& task, EventKind approval);
void mark_returned(Ledger& ledger, Task& task);
void mark_conflicted(Ledger& ledger, Task& task, std::string reason);

}  // namespace control_room
