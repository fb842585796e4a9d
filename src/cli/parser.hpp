#pragma once

#include <string>
#include <vector>

#include "control_room/dispatch/command.hpp"

namespace control_room::cli {

enum class Parsed { Options, AsksForHelp };

// Fills `call.values` from the words after the command's name.
Parsed parse(const Command& command, const std::vector<std::string>& words, Invocation& call);

}  // namespace control_room::cli
