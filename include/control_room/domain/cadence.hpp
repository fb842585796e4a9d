// How often a schedule fires: `hourly`, `hourly:N` or `daily@HH:MM`.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace control_room {

struct Cadence {
  std::chrono::hours period{};  // none for a daily one
  std::chrono::minutes time_of_day{};

  static Cadence require(std::string_view text);
  [[nodiscard]] bool is_daily() const { return period.count() == 0; }
  [[nodiscard]] std::string text() const;
};

}  // namespace control_room
