// Noticing a landing that the user has since reset away.
#pragma once

#include "control_room/git/repository.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

// Whether the base has neither its commit, nor a rebased copy of that, nor its change. The commit must exist.
bool has_lost_landing(git::Repository& repository, const Task& task, const ObjectId& base_tip);

// Among all the tasks that have landed. One whose commit no longer exists is left out, since nothing can be
// told of it.
std::vector<Task> list_lost_landings(Project& project, git::Repository& repository);

}  // namespace control_room
