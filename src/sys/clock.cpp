#include "control_room/sys/clock.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <thread>

namespace control_room::sys {

using namespace std::chrono_literals;

std::string timestamp(std::chrono::system_clock::time_point time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(time)),
                     time.time_since_epoch() / 1ms % 1000);
}

bool wait_until(const std::function<bool()>& condition, std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (auto pause = 1ms; !condition(); pause = std::min(pause * 2, 16ms)) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

}  // namespace control_room::sys
