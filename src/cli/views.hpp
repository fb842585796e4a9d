// Text for people, drawn from the same reply that --json prints.
#pragma once

#include <string>

#include "control_room/commands/table.hpp"
#include "page.hpp"

namespace control_room::cli {

std::string render(commands::View view, const commands::Reply& reply, Screen screen);

// task_views.cpp
void show_queue(Page& page, const Json& body);
void show_status(Page& page, const Json& body);
void show_log(Page& page, const Json& body);
void show_reviewed_files(Page& page, const Json& packet);

// settlement_view.cpp
void show_settlement(Page& page, const commands::Reply& reply);

}  // namespace control_room::cli
