// The limits on what users type. Each function returns the value as it is stored, or refuses it by `label`.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace control_room {

// In Unicode characters, after trimming.
namespace limits {
inline constexpr std::size_t subject = 72;
inline constexpr std::size_t name = 80;
inline constexpr std::size_t key = 200;
inline constexpr std::size_t block_reason = 1000;
inline constexpr std::size_t text = 2000;
}  // namespace limits

std::string require_line(std::string_view label, std::string_view value, std::size_t limit);
// May hold tabs and newlines. CRLF is stored as LF.
std::string require_text(std::string_view label, std::string_view value, std::size_t limit);
std::string require_name(std::string_view value);

// One of `choices`, which are separated by |. It may be given in any letter case.
std::string require_choice(std::string_view label, std::string_view choices, std::string_view value);

}  // namespace control_room
