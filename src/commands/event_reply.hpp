#pragma once

#include "control_room/dispatch/invocation.hpp"
#include "control_room/settlement/settlement.hpp"

namespace control_room {

// What an everyday command says: what came of its own request, and then what else the settlement moved along.
Reply reply_to_request(Project& project, const Invocation& call, const LogEntry& request,
                       const Settlement& settlement);

struct TaskRequest {
  TaskId task;
  std::optional<LogEntry> entry;  // nothing if it was refused before it could be recorded
  Refusal refusal;
};

// The same for several. It fails if any of them did.
Reply reply_to_requests(Project& project, const Invocation& call, const std::vector<TaskRequest>& requests,
                        const Settlement& settlement);

}  // namespace control_room
