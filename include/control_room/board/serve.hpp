// The board: a page and an API on 127.0.0.1, with no logic of their own. Each API call runs one row of the
// command table in a process of its own, so a slow or dying command costs the server nothing.
#pragma once

#include "control_room/commands/table.hpp"

namespace control_room::board {

commands::Reply serve(const commands::Invocation& call);

}  // namespace control_room::board
