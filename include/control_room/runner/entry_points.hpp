// Working the queue with nobody watching. None of these approves anything of its own accord.
//
// `work` only decides who starts. It gives each task to an `attend` process,
// which holds the task's lease and runs its agent. Each process ends with its
// parent, and keeps what it knows in the database, so any of them may be killed.
#pragma once

#include "control_room/commands/table.hpp"

namespace control_room::runner {

commands::Reply work(const commands::Invocation& call);
commands::Reply attend(const commands::Invocation& call);
commands::Reply telegram(const commands::Invocation& call);

}  // namespace control_room::runner
