// The routes under /api.
#pragma once

#include "control_room/project/location.hpp"
#include "http.hpp"

namespace control_room::board {

// `home` is the project of a request that names none.
Answer answer_api(const Request& request, const Location& home);

}  // namespace control_room::board
