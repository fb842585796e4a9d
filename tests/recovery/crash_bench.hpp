// A sandbox that is prepared once for an operation, and rewound before each crash.
#pragma once

#include <optional>

#include "operations.hpp"

namespace control_room::test {

// With CONTROL_ROOM_EXHAUSTIVE set, tests that try a sample try everything.
bool is_exhaustive();

class CrashBench {
 public:
  explicit CrashBench(const Operation& operation);

  // Makes the present the moment that `rewind` returns to.
  void mark() const;
  void rewind() const;
  // The name of the step that the command died after, or nothing if it had fewer steps than that.
  [[nodiscard]] std::optional<std::string> kill_at(int step, Words words) const;
  // Leaves the operation's request recorded, and nothing done about it.
  void record_request() const;
  // One plain settlement by the product, which must leave nothing for another.
  void settle() const;

  void check_outcome() const;
  void check_states() const;
  // Main has kept its history, and gained these subjects besides the user's own.
  void check_landed(const Words& subjects) const;
  // No lock file is left, and Git finds nothing wrong.
  void check_sound() const;

  Sandbox box;

 private:
  void check_checkouts() const;

  const Operation& operation_;
  std::string main_before_;
};

}  // namespace control_room::test
