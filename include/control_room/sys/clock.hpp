#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace control_room::sys {

// The time in UTC, as in 2027-01-02T07:19:14.123Z.
std::string timestamp(std::chrono::system_clock::time_point time = std::chrono::system_clock::now());
// Tries `condition` until it holds or `patience` runs out, and says whether it held.
bool wait_until(const std::function<bool()>& condition, std::chrono::milliseconds patience);

}  // namespace control_room::sys
