// Ctrl-C, put off until the program can stop cleanly.
#pragma once

#include <csignal>

namespace control_room::sys {

// Not a std::exception, so that no handler of failures takes it for one.
struct Interrupted {};

// While one exists, Ctrl-C is only noted, and the process ends when the last one goes. Pressing it again
// after a few seconds ends the process at once.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

 private:
  struct sigaction previous_ {};
};

// Whether Ctrl-C has been pressed, and not yet acknowledged.
bool is_interrupted();
void throw_if_interrupted();
// Lets the clean-up run to its end.
void acknowledge_interrupt();
// Dies of the signal, so that a calling shell stops too.
[[noreturn]] void end_by_interrupt();

}  // namespace control_room::sys
