// The text that `init` adds to a project's own files. Every other byte stays as the user saved it.
#pragma once

#include <string>
#include <string_view>

namespace control_room {

inline constexpr std::string_view ignore_pattern = ".control-room/";

// Puts `block`, which includes its start and end markers, at the top, or where an older one stands.
// Refuses text in which the markers do not pair up, or that is UTF-16.
std::string with_routing_block(std::string_view text, std::string_view block);
std::string with_ignore_line(std::string_view text);

}  // namespace control_room
