// Deciding who tells Codex about the titles and briefs that a command has made due: we, or its caller.
#pragma once

#include "control_room/dispatch/invocation.hpp"
#include "control_room/settlement/settlement.hpp"

namespace control_room {

// For a command that has started no task.
Handover hand_over(Project& project, const Caller& caller, Titles titles);

struct HandedSettlement {
  SettlementReport report;  // each activation in it has its `sender`
  Handover handover;
};

HandedSettlement hand_over(Project& project, const Caller& caller, Titles titles,
                           const Settlement& settlement);

inline Reply with_handover(Reply reply, Handover handover) {
  reply.handover = std::move(handover);
  return reply;
}

}  // namespace control_room
