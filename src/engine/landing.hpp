// An approval lands or it returns.
//
// The snapshot is recorded once. Everything after it is read back from the repository (our commit is known by
// its reflog entry), so a retry, a moved base and a recovery after a crash are all the same loop.
#pragma once

#include "checks.hpp"
#include "control_room/sys/error.hpp"
#include "job.hpp"

namespace control_room::engine {

// Returns a trial if the checks must run first. Call it again with their results, to go on.
std::optional<Trial> land(Job& job, const Json& check_results);
// For when the repository cannot even be locked. Does nothing once a snapshot has been taken.
void return_unbegun_approval(Project& project, Settlement& settlement, TaskId id, const Error& cause);

}  // namespace control_room::engine
