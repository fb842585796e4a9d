#pragma once

#include <string>
#include <vector>

#include "control_room/commands/table.hpp"

namespace control_room::cli {

// What a terminal would show of the reply, without colour or its failure.
std::string plain_text(const commands::Command& command, const commands::Reply& reply);

// The handlers that the table lacks, by command.
using FrontEnds = std::map<std::string_view, commands::Handler>;

// Runs one command line, without the program's name, and returns the exit status.

int run(std::vector<std::string> arguments, const FrontEnds& front_ends);

}  // namespace control_room::cli
