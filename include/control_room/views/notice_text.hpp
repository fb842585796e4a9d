// Text about what needs the user, and about what has happened while they were away.
#pragma once

#include "control_room/notify/notices.hpp"
#include "control_room/views/page.hpp"

namespace control_room {

void show_need(Page& page, const Need& need, const std::string& prefix = "");
void show(Page& page, const Notice& notice);

// As "2 files, +10 -3; checks passed; stands on T0001".
std::string describe_review(const Need& need);

}  // namespace control_room
