// The fork and exec under every way of running a child.
#pragma once

#include <sys/types.h>

#include <string_view>

#include "control_room/sys/process.hpp"

namespace control_room::sys {

enum class Tie { Attached, OwnGroup, Detached };
enum class Streams { Apart, Merged, None };

// Our ends of the child's streams. Writing to `input` never blocks.
struct Spawned {
  pid_t process = 0;
  Descriptor input;
  Descriptor output;
  Descriptor errors;
};

// Before it runs the program, the child writes its process ID, as a line, to `roll_call` if that is given.
Spawned spawn(const Command& command, Tie tie, Streams streams, int roll_call = -1);

// Writes what the pipe has room for. Nothing remains if the child has stopped reading.
std::string_view feed(const Descriptor& input, std::string_view rest);

int exit_status(int wait_status);

}  // namespace control_room::sys
