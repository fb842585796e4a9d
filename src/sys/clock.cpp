#include "control_room/sys/clock.hpp"

#include <algorithm>
#include <ctime>
#include <thread>

#include <fmt/chrono.h>

#include "control_room/sys/format.hpp"

namespace control_room::sys {

using namespace std::chrono_literals;

namespace {

std::tm to_local(Time time) {
  tzset();  // the machine may have changed zone since we started
  const auto seconds = std::chrono::system_clock::to_time_t(time);
  std::tm local{};
  localtime_r(&seconds, &local);
  return local;
}

}  // namespace

Time now() { return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now()); }

std::string local_text(Time time) { return sys::format("{:%Y-%m-%d %H:%M}", to_local(time)); }

Time local_time_on(Time time, int days_later, std::chrono::minutes time_of_day) {
  auto local = to_local(time);
  local.tm_mday += days_later;
  local.tm_hour = static_cast<int>(time_of_day / 1h);
  local.tm_min = static_cast<int>(time_of_day % 1h / 1min);
  local.tm_sec = 0;
  local.tm_isdst = -1;
  return Time(std::chrono::seconds(std::mktime(&local)));
}

Time parse_timestamp(const std::string& text) {
  std::tm parts{};
  strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  return Time(std::chrono::seconds(timegm(&parts)));
}

std::string timestamp(Time time) {
  return sys::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(time)),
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
