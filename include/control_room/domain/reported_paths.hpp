#pragma once

#include <string>
#include <vector>

namespace control_room {

// Reports list at most this many paths. The work itself has no such limit.
inline constexpr std::size_t most_listed_paths = 200;

// The first of `paths`, with any that is not UTF-8 spelled in escapes.
std::vector<std::string> for_report(const std::vector<std::string>& paths);

}  // namespace control_room
