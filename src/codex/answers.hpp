#pragma once

#include <string>

#include "control_room/commands/table.hpp"

namespace control_room::codex {

// A reply as the chat shows it: one line, unless it is a list or a
// failure, and advice in the chat's own words.
std::string phrase_answer(const commands::Command& command, const commands::Reply& reply);

}  // namespace control_room::codex
