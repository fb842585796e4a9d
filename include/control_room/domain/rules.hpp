// The task lifecycle. The same tasks, event and circumstances always give the same result.
#pragma once

#include <string>

#include "control_room/domain/effect.hpp"
#include "control_room/domain/event.hpp"
#include "control_room/domain/task_edits.hpp"

namespace control_room {

// What the repository and the hooks say about an event, looked up before the rules run.
struct Circumstances {
  std::string start_obstacle;  // why the task cannot be given the workspace that it asks for
  bool from_own_thread = false;
  bool from_elsewhere = false;     // hooks show that the task's own thread did not ask
  bool workspace_missing = false;  // its worktree has been deleted by hand
  bool repeats_approval = false;   // the approval that waits is for the same files, with the same options
  bool is_landing = false;         // the base is moving to the approved commit, or has moved
};

// What came of an event. After a refusal, the edits must be dropped.
struct Verdict {
  Verdict(Effect had) : effect(had) {}
  Verdict(Error cause) : refusal(std::move(cause)) {}

  Effect effect = Effect::Rejected;
  Refusal refusal;
};

Verdict apply(TaskEdits& edits, const Event& event, const Circumstances& circumstances);

// A reopened task goes back to the workspace that was kept for it, and an agent always gets a worktree.
WorkspaceMode mode_for(const Task& task, WorkspaceMode requested);

// Whether every dependency is done, or is one that the task is to start on top of.
bool is_free_to_start(TaskSource& source, const Task& task);

// Puts `task` on top of `other` as well.
void add_stands_on(Task& task, TaskId other);

// The results of Git steps.
void mark_started(TaskEdits& edits, Task& task);
void mark_landed(TaskEdits& edits, Task& task, EventKind approval);
void mark_returned(TaskEdits& edits, Task& task);
void mark_undone(TaskEdits& edits, Task& task);
// For an agent's task that is in review or approved, and that its agent must look at again.
void mark_sent_back(TaskEdits& edits, Task& task);
void mark_conflicted(TaskEdits& edits, Task& task, std::string reason);

}  // namespace control_room
