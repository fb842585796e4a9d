// The reasons to refuse work that Git itself would commit. Each throws, which returns the approval.
#pragma once

#include "job.hpp"
#include "own_change.hpp"

namespace control_room::engine {

// What reviews have named, and then what this approval names.
Selection selection_for(Project& project, const Task& task, const Event& approval);

// An approval with --tree is for that tree, give or take the files that it names itself.
void require_as_shown(Project& project, git::Repository& repository, const Task& task, const Event& approval,
                      const OwnChange& change);
// The same for a task that has landed.
void require_landed_as_shown(Project& project, const Task& task, const Event& approval);

// Returns the files that differ from the last review, where that is allowed.
std::vector<std::string> require_fit_to_approve(Project& project, git::Repository& repository,
                                                const Task& task, const Event& approval,
                                                const OwnChange& change);

// Judges all that the base would gain, which by now may include what a hook has added.
void require_fit_to_land(Job& job, const ObjectId& base_tip, const ObjectId& commit);

}  // namespace control_room::engine
