#include "control_room/domain/cadence.hpp"

#include "control_room/domain/ids.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

using namespace std::chrono_literals;

// One or two digits.
std::optional<std::int64_t> parse_below(std::string_view digits, std::int64_t limit) {
  const auto number = digits == "0" || digits == "00" ? 0 : parse_positive(digits).value_or(limit);
  return digits.size() <= 2 && number < limit ? std::optional(number) : std::nullopt;
}

}  // namespace

Cadence Cadence::require(std::string_view text) {
  constexpr std::string_view hourly = "hourly:";
  constexpr std::string_view daily = "daily@";
  if (text == "hourly") return {1h};
  if (const auto hours = text.starts_with(hourly) ? parse_below(text.substr(hourly.size()), 25) : 0;
      hours > 0)
    return {std::chrono::hours(*hours)};
  if (const auto colon = text.find(':'); text.starts_with(daily) && colon == text.size() - 3) {
    const auto hour = parse_below(text.substr(daily.size(), colon - daily.size()), 24);
    const auto minute = parse_below(text.substr(colon + 1), 60);
    if (hour && minute) return {{}, *hour * 1h + *minute * 1min};
  }
  throw Error(ErrorCode::InvalidArgument, "'" + sys::echo(text) + "' is not a schedule.",
              "Use hourly, hourly:N with N up to 24, or daily@HH:MM.");
}

std::string Cadence::text() const {
  if (is_daily()) return sys::format("daily@{:02}:{:02}", time_of_day / 1h, time_of_day % 1h / 1min);
  return period == 1h ? "hourly" : sys::format("hourly:{}", period.count());
}

}  // namespace control_room
