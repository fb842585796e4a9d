// The reasons to refuse work that Git itself would commit. A refusal returns the approval.
#pragma once

#include "control_room/review/own_change.hpp"
#include "control_room/workspace/job.hpp"

namespace control_room {

// What reviews have named, and then what this approval names.
Selection selection_for(Project& project, const Task& task, const Event& approval);

// The files that differ from the last review. None if there has been no review.
std::vector<std::string> list_changed_since_review(Project& project, git::Repository& repository,
                                                   const Task& task, const OwnChange& change);

// Every guard that looks at the workspace.
Refusal refuse_approval(Project& project, git::Repository& repository, const Task& task,
                        const Event& approval, const OwnChange& change,
                        const std::vector<std::string>& changed_since_review);

// Only the guard for --tree. It is asked before the approval is recorded, so that the task stays as it is.
Refusal refuse_if_stale(Project& project, const Task& task, const Event& approval);

// The same guard, for a task that has already landed.
Refusal refuse_if_landed_otherwise(Project& project, const Task& task, const Event& approval);

// Judges all that the base would gain, which by now may include what a hook has added.
Refusal refuse_landing(Job& job, const ObjectId& base_tip, const ObjectId& commit);

}  // namespace control_room
