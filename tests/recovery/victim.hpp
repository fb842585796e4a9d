// The product, started in a process group of its own so that a test can kill it with or without its children.
#pragma once

#include <sys/types.h>

#include "support/sandbox.hpp"

namespace control_room::test {

enum class Blow { Process, Group };

class Victim {
 public:
  Victim(const Sandbox& box, Words words);
  Victim(const Victim&) = delete;
  Victim& operator=(const Victim&) = delete;
  // Ends whatever is left of the group.
  ~Victim();

  // These return once the process itself has ended. `kill` says whether it was still running.
  [[nodiscard]] bool kill(Blow blow) const;
  void wait() const;

 private:
  [[nodiscard]] bool ended_by_signal() const;

  pid_t id_;
};

}  // namespace control_room::test
