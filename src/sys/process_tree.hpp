// A process and all that it has started. This is for children that must stay in our process group, because
// they may ask the user something on the terminal.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <set>

namespace control_room::sys {

class ProcessTree {
 public:
  explicit ProcessTree(pid_t root) : members_{root} {}

  // Call this now and then: a process whose parent has died can no longer be found.
  void refresh();
  void signal(int number);
  bool wait_for_end(std::chrono::milliseconds patience);

 private:
  std::set<pid_t> members_;
};

}  // namespace control_room::sys
