#include "control_room/sys/process.hpp"

#include "control_room/sys/error.hpp"
#include "control_room/sys/temporary_folder.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

sys::Command script_in_temp(const std::string& text) {
  return {{"sh", "-c", text}, fs::temp_directory_path()};
}

}  // namespace

TEST_CASE("A child gives back its status and both of its streams") {
  const auto finished = sys::run(script_in_temp("echo out; echo err >&2; exit 3"));
  CHECK(finished.status == 3);
  CHECK(finished.out == "out\n");
  CHECK(finished.err == "err\n");
  CHECK(sys::run(script_in_temp("kill -9 $$")).status == 137);
}

TEST_CASE("Arguments reach a child with no shell in between") {
  CHECK(sys::run({{"printf", "<%s>", "a b", "", "$HOME", "*"}, "/"}).out == "<a b><><$HOME><*>");
}

TEST_CASE("A child runs in the given folder and environment") {
  const sys::TemporaryFolder folder(fs::temp_directory_path());
  auto command = script_in_temp(R"(echo "$ADDED ${HOME-unset}"; pwd -P)");
  command.folder = folder.path();
  command.environment = {{"ADDED", "yes"}, {"HOME", std::nullopt}};
  CHECK(sys::run(command).out == "yes unset\n" + fs::canonical(folder.path()).string() + "\n");
}

TEST_CASE("Input larger than a pipe neither blocks nor kills the parent") {
  const std::string input(1'000'000, 'x');
  CHECK(sys::run({{"cat"}, "/", {}, input}).out.size() == input.size());
  CHECK(sys::run({{"true"}, "/", {}, input}).status == 0);
}

TEST_CASE("Only the end of a flood of errors is kept") {
  const auto finished = sys::run(script_in_temp("head -c 3000000 /dev/zero >&2; echo last >&2"));
  CHECK(finished.err.size() < 1'000'000);
  CHECK(finished.err.ends_with("last\n"));
}

TEST_CASE("A program that is missing is an error") {
  CHECK_FALSE(sys::find_program("control-room-no-such-program"));
  CHECK_THROWS_AS(sys::run({{"control-room-no-such-program"}, "/"}), Error);
}

}  // namespace control_room::test
