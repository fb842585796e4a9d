#include "control_room/sys/rolling_log.hpp"

#include "control_room/sys/temporary_folder.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

constexpr auto file_bytes = sys::RollingLog::file_bytes;

struct Place {
  sys::TemporaryFolder folder{fs::temp_directory_path()};
  fs::path file = folder.path() / "logs/agent.log";

  [[nodiscard]] std::string kept() const { return sys::LogReader(file).read_more(); }
  [[nodiscard]] std::uintmax_t bytes_on_disk() const {
    std::uintmax_t bytes = 0;
    for (const auto& each : fs::directory_iterator(file.parent_path())) bytes += each.file_size();
    return bytes;
  }
};

std::string line(int number) { return std::to_string(number) + std::string(10'000, '.') + "\n"; }

}  // namespace

TEST_CASE("A rolling log keeps an unbroken end of what each of its writers wrote") {
  const Place place;
  std::string written;
  for (int number = 0; number < 150; ++number) {
    sys::RollingLog(place.file).append(line(number));
    written += line(number);
    REQUIRE(place.bytes_on_disk() <= 2 * file_bytes);
  }
  const auto kept = place.kept();
  CHECK(kept.size() >= file_bytes);
  CHECK(written.ends_with(kept));
}

TEST_CASE("One write larger than a rolling log keeps its end") {
  const Place place;
  sys::RollingLog(place.file).append(std::string(5 * file_bytes, 'x') + "end");
  CHECK(place.bytes_on_disk() <= 2 * file_bytes);
  CHECK(place.kept().ends_with("xxend"));
}

TEST_CASE("A reader that keeps up gets every byte once as the log rolls over") {
  const Place place;
  sys::LogReader reader(place.file);
  CHECK(reader.read_more() == "");
  CHECK_FALSE(fs::exists(place.file.parent_path()));

  sys::RollingLog log(place.file);
  std::string written;
  std::string read;
  for (int number = 1; number <= 140; ++number) {
    log.append(line(number));
    written += line(number);
    if (number % 7 == 0) read += reader.read_more();
  }
  const bool same = read == written;
  CHECK(same);
  CHECK(reader.read_more() == "");
}

TEST_CASE("A reader that falls behind still gets all that the log has kept") {
  const Place place;
  sys::RollingLog log(place.file);
  sys::LogReader reader(place.file);
  log.append("first\n");
  CHECK(reader.read_more() == "first\n");
  for (int number = 0; number < 105; ++number) log.append(line(number));
  CHECK(reader.read_more().ends_with(place.kept()));
}

TEST_CASE("A rolling log that is deleted under its writer stops nothing") {
  const Place place;
  sys::RollingLog log(place.file);
  fs::remove_all(place.file.parent_path());
  for (int number = 0; number < 30; ++number) log.append(line(number));
  CHECK(place.kept().ends_with(line(29)));
}

TEST_CASE("A rolling log is private") {
  const Place place;
  const sys::RollingLog log(place.file);
  CHECK(fs::status(place.file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

}  // namespace control_room::test
