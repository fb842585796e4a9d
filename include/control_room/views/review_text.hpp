// Text about a task's change: its files, its checks and its landing.
#pragma once

#include "control_room/records/landing_record.hpp"
#include "control_room/records/review_record.hpp"
#include "control_room/views/page.hpp"

namespace control_room {

// "LABEL: a, b, c and 7 more". Nothing is shown for an empty list.
void show_list(Page& page, const std::string& label, const std::vector<std::string>& items,
               Colour colour = Colour::Plain);

void show_review(Page& page, const ReviewRecord& review);
void show_checks(Page& page, const std::vector<CheckResult>& checks);
void show_overlaps(Page& page, const std::vector<Overlap>& overlaps);
std::string describe_landing(const LandingRecord& landing);

}  // namespace control_room
