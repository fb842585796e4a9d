#include "control_room/project/secrets.hpp"

#include <cstdlib>

#include "control_room/sys/process.hpp"

namespace control_room {
namespace {

sys::Environment& secrets() {
  static sys::Environment withheld;
  return withheld;
}

}  // namespace

void withhold_secrets() {
  for (const char* variable : {board_token_variable, telegram_token_variable}) {
    secrets()[variable] = sys::find_variable(variable);
    unsetenv(variable);
  }
}

std::optional<std::string> find_secret(const char* variable) { return secrets()[variable]; }

}  // namespace control_room
