// The reasons to refuse work that Git itself would commit. Each throws, which returns the approval.
#pragma once

#include "job.hpp"
#include "workspace.hpp"

namespace control_room::engine {

// An approval from a distance is for the tree that was shown, and no other.
void require_as_shown(git::Repository& repository, TaskId task, const Snapshot& snapshot,
                      const std::string& shown);
void require_committable(const Snapshot& snapshot);
// A hook that runs `git add --all` must not commit the user's own files.
void require_nothing_swept_in(Job& job, const ObjectId& commit);
// Judges all that the base would gain, so commits made by hand are covered too.
void require_fit_to_land(Job& job, const ObjectId& base_tip, const ObjectId& commit);

}  // namespace control_room::engine
