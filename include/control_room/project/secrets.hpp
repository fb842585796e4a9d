// The tokens that users give us in the environment. No check, hook or agent that we start may inherit them.
#pragma once

#include <optional>
#include <string>

namespace control_room {

inline constexpr const char* board_token_variable = "CONTROL_ROOM_TOKEN";
inline constexpr const char* telegram_token_variable = "CONTROL_ROOM_TELEGRAM_TOKEN";

// Moves them out of the environment. Call it first of all.
void withhold_secrets();
std::optional<std::string> find_secret(const char* variable);

}  // namespace control_room
