#pragma once

#include <optional>
#include <string_view>

#include "http.hpp"

namespace control_room::board {

// The page, as it was built into this binary. It holds nothing of the user's, so it needs no token.
std::optional<Response> find_page_file(std::string_view path);

}  // namespace control_room::board
