// The chat commands that need no model: a whole message, in English, in any letter case.
#pragma once

#include <optional>
#include <string_view>

#include "control_room/dispatch/command.hpp"

namespace control_room::codex {

struct Phrase {
  const Command* command = nullptr;
  Fields options;
  bool bare = false;  // one word with no $control-room before it, which might be an answer instead
};

// Without the context that the IDE and the desktop app put in front.
std::string_view own_words(std::string_view prompt);
std::optional<Phrase> parse_phrase(std::string_view prompt);
// The activation that a message of ours announces; nothing for any other message.
std::optional<std::int64_t> parse_brief(std::string_view prompt);

}  // namespace control_room::codex
