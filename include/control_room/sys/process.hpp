// Starting a child process: an argument list, an explicit folder, and no shell. See also child.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "control_room/sys/files.hpp"

namespace control_room::sys {

// Changes to our own environment. Nothing as a value removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

struct Command {
  std::vector<std::string> arguments;
  fs::path folder;
  Environment environment;
  std::string input;
  int child_guard = -1;  // see FileLock
};

struct Finished {
  int status = 0;  // 128 + N after signal N
  std::string out;
  std::string err;  // only its end, if it was long
};

// Throws Interrupted if it failed after Ctrl-C, which also reaches the child.
Finished run(const Command& command);

// Nothing if it stopped being wanted. Then, and on Ctrl-C, it is ended with all that it has started.
std::optional<Finished> run_while(const Command& command, const std::function<bool()>& is_wanted);
// In a session of its own and with no output, so that it outlives us and whoever interrupts us.
void start_detached(const Command& command);

bool is_running(std::int64_t process);

// Nothing if it is unset or empty.
std::optional<std::string> find_variable(const char* name);
std::optional<fs::path> find_program(const std::string& name);
const fs::path& own_executable();
std::string user_name();

}  // namespace control_room::sys
