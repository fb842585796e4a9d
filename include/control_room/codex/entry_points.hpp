// The two programs that no person runs.
#pragma once

#include "control_room/commands/table.hpp"

namespace control_room::codex {

// `control-room hook`: reads one hook event on stdin. Whatever goes wrong, it exits 0 and grants nothing.
int run_hook();
// `control-room deliver`, started detached in a project: empties its outbox.
commands::Reply deliver(const commands::Invocation& call);

}  // namespace control_room::codex
