// Pieces of text about tasks that several commands show.
#pragma once

#include "control_room/reports/state_counts.hpp"
#include "control_room/reports/task_view.hpp"
#include "control_room/views/page.hpp"

namespace control_room {

// A table's cell is cut to this many bytes.
inline constexpr std::size_t longest_cell = 160;

// "USER_INPUT_REQUESTED" gives "user input requested", and "desiredOutcome" gives "desired outcome".
std::string in_words(std::string_view name);

Cell state_cell(TaskState state);

// What it most needs in order to move. Empty if nothing.
std::string describe_wait(const TaskView& task);

// "2 queued, 1 running"
std::string describe_counts(const StateCounts& counts);

std::vector<Row> card_rows(const Card& card);

}  // namespace control_room
