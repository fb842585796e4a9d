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
// "2 queued, 1 running"
std::string describe_counts(const Json& counts);
void show_log(Page& page, const Json& body);
void show_reviewed_files(Page& page, const Json& packet);

// evidence_views.cpp
void show_checks(Page& page, const Json& checks);
void show_overlaps(Page& page, const Json& overlaps);
std::vector<Row> card_rows(const Json& card);
void show_facts(Page& page, const Json& body);
void show_documents(Page& page, const Json& body);
std::string describe_landing(const Json& landing);

// overview_views.cpp
void show_telemetry(Page& page, const Json& body);
void show_projects(Page& page, const Json& body);
void show_threads(Page& page, const Json& body);

// unattended_views.cpp
void show_inbox(Page& page, const Json& body);
void show_schedules(Page& page, const Json& body);
void show_news(Page& page, const Json& news);

// settlement_view.cpp
void show_settlement(Page& page, const commands::Reply& reply);

}  // namespace control_room::cli
