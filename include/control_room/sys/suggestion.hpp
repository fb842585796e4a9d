#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace control_room::sys {

// "Did you mean `queue`? ", or nothing if no known word is close.
std::string suggest(std::string_view typed, const std::vector<std::string_view>& known);

}  // namespace control_room::sys
