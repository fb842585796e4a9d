#pragma once

#include <functional>
#include <string>

namespace control_room {

// Gets the output of checks and set-up as it arrives. Empty unless a person is watching.
using Progress = std::function<void(const std::string&)>;

}  // namespace control_room
