#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

namespace control_room::sys {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

Time now();
// Times are stored as milliseconds since 1970.
inline std::int64_t to_stored(Time time) { return time.time_since_epoch().count(); }
inline Time from_stored(std::int64_t stored) { return Time(std::chrono::milliseconds(stored)); }

// The time in UTC, as in 2027-01-02T07:19:14.123Z.
std::string timestamp(Time time = now());

Time parse_timestamp(const std::string& text);

// As 2027-01-02 08:19, in the user's time zone.
std::string local_text(Time time);
// When the user's clock shows `time_of_day`, that many days after the date of `time`.
Time local_time_on(Time time, int days_later, std::chrono::minutes time_of_day);
// Tries `condition` until it holds or `patience` runs out, and says whether it held.
bool wait_until(const std::function<bool()>& condition, std::chrono::milliseconds patience);

}  // namespace control_room::sys
