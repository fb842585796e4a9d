// From a query or a JSON body to a command line. Only the command's own options get through, so a caller can
// never choose the project's folder or the state's.
#pragma once

#include "control_room/dispatch/command.hpp"

namespace control_room::board {

// An object of strings. A parameter with no value is `true`.
Json parse_query(std::string_view query);

// The command's name first. Keys are option names in any spelling:
// commit-message, commitMessage, --commit-message.
std::vector<std::string> to_words(const Command& command, const Json& options);

}  // namespace control_room::board
