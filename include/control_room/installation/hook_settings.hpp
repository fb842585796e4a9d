// Our entries in Codex's hooks.json, which also holds the user's own.
#pragma once

#include <optional>
#include <string>

#include "control_room/reports/diagnosis.hpp"

namespace control_room {

// With any link followed, so that a file kept among the user's dotfiles stays there.
fs::path hooks_file();
// These take the file's text, and refuse one that is not what Codex expects.
std::string with_our_hooks(const std::optional<std::string>& text);
std::string without_our_hooks(const std::string& text);

bool hooks_are_registered();
Finding diagnose_hooks();

inline constexpr const char* how_to_trust_hooks =
    "Codex runs a hook only once you trust it: accept the review when Codex next starts, or open /hooks "
    "there.";

}  // namespace control_room
