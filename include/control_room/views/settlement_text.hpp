// Text about what a settlement moved along.
#pragma once

#include "control_room/reports/settlement_report.hpp"
#include "control_room/views/page.hpp"

namespace control_room {

void show_saved_commits(Page& page, TaskId task, const std::string& ref);

// `failure` is that of the caller's own request, for the task `own`. It is told on stderr, so not here as
// well.
void show_settlement(Page& page, const SettlementReport& report, TaskId own, const Refusal& failure);

}  // namespace control_room
