#pragma once

#include <string>
#include <vector>

#include "control_room/commands/table.hpp"

namespace control_room::cli {

// Fills `call.values` from the words after the subcommand. "--help" is among them if it was asked for.
void parse(const commands::Command& command, const std::vector<std::string>& words,
           commands::Invocation& call);

}  // namespace control_room::cli
