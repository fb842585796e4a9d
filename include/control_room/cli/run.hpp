#pragma once

#include <string>
#include <vector>

namespace control_room::cli {

// Runs one command line, without the program's name, and returns the exit status.
int run(std::vector<std::string> arguments);

}  // namespace control_room::cli
