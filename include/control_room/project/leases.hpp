// Locks for long work on one task. Each dies with its holder, and taking
// it ends whatever a killed holder left running.
#pragma once

#include "control_room/project/project.hpp"
#include "control_room/sys/lock.hpp"

namespace control_room {

enum class Lease { Agent, Setup, Landing };

std::optional<sys::FileLock> try_lease(Project& project, TaskId task, Lease lease = Lease::Agent);
bool is_leased(Project& project, TaskId task, Lease lease = Lease::Agent);
// As "process 12, which is landing T0003".
std::string lease_holder(Project& project, TaskId task, Lease lease);
// A lease is also held between an agent's turns.
bool is_agent_alive(Project& project, TaskId task);

// One running `work` holds this, so that other commands can tell whether a runner is alive.
std::optional<sys::FileLock> try_runner_lock(Project& project);
bool has_runner(Project& project);

}  // namespace control_room
