#include "control_room/domain/cadence.hpp"

#include "control_room/sys/error.hpp"
#include "support/catch.hpp"

namespace control_room::test {

using namespace std::chrono_literals;

TEST_CASE("An hourly cadence has a period") {
  CHECK(Cadence::require("hourly").period == 1h);
  CHECK(Cadence::require("hourly:6").period == 6h);
  CHECK(Cadence::require("hourly:24").period == 24h);
  CHECK_FALSE(Cadence::require("hourly:24").is_daily());
}

TEST_CASE("Every minute of the day is a daily cadence that survives being written down") {
  for (auto time = 0min; time < 24h; ++time) {
    const auto read = Cadence::require(Cadence{.time_of_day = time}.text());
    REQUIRE(read.is_daily());
    REQUIRE(read.time_of_day == time);
  }
}

TEST_CASE("A cadence is written in one way") {
  CHECK(Cadence::require("hourly:1").text() == "hourly");
  CHECK(Cadence::require("hourly:12").text() == "hourly:12");
  CHECK(Cadence::require("daily@3:05").text() == "daily@03:05");
  CHECK(Cadence::require("daily@0:00").text() == "daily@00:00");
}

TEST_CASE("Anything else is not a cadence") {
  for (const char* text : {"",
                           ":",
                           "weekly",
                           "hourly:",
                           "hourly:0",
                           "hourly:25",
                           "hourly:-1",
                           "hourly:+1",
                           "hourly:1.5",
                           "hourly:2x",
                           "hourly:18446744073709551617",
                           "hourly@03:00",
                           "daily",
                           "daily@",
                           "daily@3",
                           "daily@:00",
                           "daily@03:",
                           "daily@3:5",
                           "daily@24:00",
                           "daily@03:60",
                           "daily@-1:00",
                           "daily@003:00",
                           "daily@03:00:00",
                           "daily@3:00pm",
                           "daily@ 3:00"}) {
    CAPTURE(text);
    CHECK_THROWS_AS(Cadence::require(text), Error);
  }
}

}  // namespace control_room::test
