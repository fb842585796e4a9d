#pragma once

#include "control_room/dispatch/invocation.hpp"
#include "control_room/settlement/settlement.hpp"

namespace control_room {

// What an everyday command says: what came of its own request, and then what else the settlement moved along.
Reply reply_to_request(Project& project, const Invocation& call, const LogEntry& request,
                       const Settlement& settlement);

}  // namespace control_room
