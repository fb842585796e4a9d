// The product, started in a process group of its own so that a test can kill or interrupt it with or without
// its children.
#pragma once

#include <sys/types.h>

#include <csignal>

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

  // Returns once the process itself has ended, and says whether it was still running.
  [[nodiscard]] bool kill(Blow blow, int signal = SIGKILL) const;
  // Its exit status, or 128 + N after signal N.
  int wait() const;

  // Both streams, so far.
  [[nodiscard]] std::string output() const { return sys::find_file_text(output_).value_or(""); }

 private:
  fs::path output_;

  pid_t id_;
};

}  // namespace control_room::test
