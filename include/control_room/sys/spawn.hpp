// The fork and exec under every way of running a child.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <string_view>

#include "control_room/sys/descriptor.hpp"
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

// Before it runs the program, the child writes its process ID, as a line, to `pid_pipe` if that is given.
Spawned spawn(const Command& command, Tie tie, Streams streams, int pid_pipe = -1);

// One round of talking to a child: it writes some of `unwritten`, waits up to `patience`, and appends what
// has been printed. A stream that has ended is closed. Returns whether either stream had anything.
bool exchange(Spawned& child, std::string_view& unwritten, std::string& out, std::string& err,
              std::chrono::milliseconds patience);

int exit_status(int wait_status);

}  // namespace control_room::sys
