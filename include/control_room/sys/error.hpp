#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "control_room/sys/error_codes.hpp"

namespace control_room {

// The one kind of failure: a stable code for programs, what went wrong, and the way forward.
class Error : public std::runtime_error {
 public:
  Error() : Error(ErrorCode::Internal, "", "") {}
  Error(ErrorCode code, const std::string& message, std::string hint);

  // Gives the standard library's exceptions, such as a full disk, a code and a hint too.
  static Error from(const std::exception& failure);
  // Describes errno, as in "Cannot write /a/b: No space left on device."
  static Error from_errno(std::string_view action, std::string_view object);

  [[nodiscard]] ErrorCode code() const { return code_; }
  [[nodiscard]] ErrorCategory category() const { return category_of(code_); }
  [[nodiscard]] const std::string& hint() const { return hint_; }
  [[nodiscard]] std::string message_and_hint() const;

 private:
  ErrorCode code_;
  std::string hint_;
};

// Why something is not allowed, or nothing if it is. Rules return one, since "no" is an ordinary answer. An
// error is thrown only where the command cannot go on.
using Refusal = std::optional<Error>;

// For a caller that cannot go on after a refusal.
void throw_if(const Refusal& refusal);

}  // namespace control_room
