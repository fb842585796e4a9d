// Throughput, and where tasks spend their time.
#pragma once

#include "control_room/project/project.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room {

// A length of time for each `Phase`.
using TimeSpent = std::array<std::chrono::milliseconds, names_of(Phase{}).size()>;

struct DayFigures {
  sys::Time start;
  sys::Time end;
  std::int64_t landed = 0;
  TimeSpent spent{};
};

struct Telemetry {
  std::vector<DayFigures> days;
  std::size_t landed = 0;
  std::optional<TimeSpent> medians;  // of the tasks that landed, if any did
};

// Over that many local days, up to today.
Telemetry compute_telemetry(Project& project, int day_count);

}  // namespace control_room
