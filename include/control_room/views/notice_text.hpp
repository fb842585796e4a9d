// Text about what needs the user, and about what has happened while they were away.
#pragma once

#include "control_room/notify/notices.hpp"
#include "control_room/views/page.hpp"

namespace control_room {

void show_need(Page& page, const Need& need, const std::string& prefix = "");
void show(Page& page, const Notice& notice);

}  // namespace control_room
