// Where the base branch stands.
#pragma once

#include "control_room/git/repository.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

// Empty only while the base branch is unborn, which `expected_commit` says whether it may be.
ObjectId require_base_tip(Project& project, git::Repository& repository, const ObjectId& expected_commit);
// The same, judging for itself whether the base is unborn or gone.
ObjectId require_base_exists(Project& project, git::Repository& repository);
Error missing_base(const Branch& base);
bool is_on_base(Project& project, git::Repository& repository, const ObjectId& commit);

}  // namespace control_room
