#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace control_room {

// The one kind of failure: a stable code for programs, what went wrong, and the way forward.
class Error : public std::runtime_error {
 public:
  Error(std::string code, const std::string& message, std::string hint);

  // Gives the standard library's exceptions, such as a full disk, a code and a hint too.
  static Error from(const std::exception& failure);
  // Describes errno, as in "Cannot write /a/b: No space left on device."
  static Error from_errno(std::string_view action, std::string_view object);

  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] const std::string& hint() const { return hint_; }
  [[nodiscard]] std::string message_and_hint() const;

 private:
  std::string code_;
  std::string hint_;
};

inline constexpr const char* usage_error_code = "USAGE";

}  // namespace control_room
