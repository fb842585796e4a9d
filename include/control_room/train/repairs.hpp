// A conflict or a failing check that shows only after a review goes back to the task's agent by itself.
//
// If the agent puts it right and the task's own change stays the same, the user has nothing new to read: the
// review stands, and so does an approval.
#pragma once

#include "control_room/train/train.hpp"

namespace control_room {

// Call inside the transaction that finds the task in review or approved.
void send_back(Project& project, TaskEdits& edits, Task& task, const Repair& repair);

// For an entry that has left the train. False if the task has moved on meanwhile.
bool send_back(Project& project, const Train& train, const TrainEntry& entry);

// Whether the entry's problem needs no other task but those that it already stands on.
bool is_own_problem(Project& project, git::Repository& repository, const Train& train,
                    const TrainEntry& entry);

// Puts the task on top of those that its problem is with. Only with `ahead` can they be tasks that are not
// approved.
void stand_on_causes(Project& project, TaskId task, const Repair& repair, bool ahead);

// For when the user steps in, which withdraws any approval. An agent that has not seen the problem is still
// shown it. Call inside a transaction.
void end_repair(Project& project, const Task& task);

void note_repair_begun(Project& project, TaskId task);

// Returns the task to review or to its approval, with a new revision. False, with nothing changed, if its own
// change differs.
bool conclude_repair(Project& project, TaskId task);

// For a task in review that has just been synced: its files become the reviewed ones, if its own change is
// the same.
void renew_review(Project& project, TaskId task);

}  // namespace control_room
