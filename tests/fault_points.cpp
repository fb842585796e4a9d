// The test build's fault points. With CONTROL_ROOM_KILL_AT=N, the process names its Nth one on stderr and
// dies there as it would from `kill -9`.
#include <csignal>
#include <cstdio>
#include <string>

#include "control_room/sys/fault.hpp"
#include "control_room/sys/process.hpp"

void control_room::sys::fault_point(const char* name) {
  static int remaining = std::stoi(find_variable("CONTROL_ROOM_KILL_AT").value_or("0"));
  if (--remaining != 0) return;
  std::fprintf(stderr, "killed after: %s\n", name);
  std::raise(SIGKILL);
}
