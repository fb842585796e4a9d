#include "control_room/sys/child.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/temporary_folder.hpp"
#include "control_room/sys/text.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

using namespace std::chrono_literals;

// Prints the ID of a grandchild that ignores SIGTERM.
constexpr const char* stubborn = "sh -c 'trap \"\" TERM; echo $$; exec sleep 300' &";

sys::Command script(const std::string& text) { return {{"sh", "-c", text}, "/"}; }

sys::Child::Output read_all(sys::Child& child) {
  sys::Child::Output all;
  while (!child.status()) {
    const auto more = child.read(100ms);
    all.out += more.out;
    all.err += more.err;
  }
  return all;
}

std::string read_line(sys::Child& child) {
  std::string text;
  while (!text.ends_with('\n') && !child.status()) text += child.read(100ms).out;
  return text;
}

// In a container nothing may reap an orphan.
bool comes_to_an_end(int process) {
  const auto stat = "/proc/" + std::to_string(process) + "/stat";
  return sys::wait_until(
      [&] {
        return !sys::is_running(process) || sys::run({{"grep", "-q", ") Z ", stat}, "/"}).status == 0;
      },
      60s);
}

}  // namespace

TEST_CASE("A child beside us gives its status and its streams apart or merged") {
  const auto command = script("echo one; echo two >&2; echo three; exit 3");
  sys::Child apart(command, {});
  const auto output = read_all(apart);
  CHECK(output.out == "one\nthree\n");
  CHECK(output.err == "two\n");
  CHECK(apart.status() == 3);
  sys::Child merged(command, {.merges_errors = true});
  CHECK(read_all(merged).out == "one\ntwo\nthree\n");
  sys::Child killed(script("kill -9 $$"), {});
  read_all(killed);
  CHECK(killed.status() == 137);
  CHECK_THROWS_AS(sys::Child({{"control-room-no-such-program"}, "/"}, {}), Error);
}

TEST_CASE("A child beside us can be talked to until its input is closed") {
  sys::Child child({{"cat"}, "/", {}, "first\n"}, {});
  CHECK(read_line(child) == "first\n");
  child.write("second\n");
  CHECK(read_line(child) == "second\n");
  child.write(std::string(2'000'000, 'x'));
  child.close_input();
  CHECK(read_all(child).out.size() == 2'000'000);
  CHECK(child.status() == 0);
}

TEST_CASE("A child that closes its streams unread is still seen to end") {
  auto command = script("exec <&- >&- 2>&-; sleep 0.05; exit 4");
  command.input = std::string(1'000'000, 'x');
  sys::Child child(command, {});
  read_all(child);
  CHECK(child.status() == 4);
}

TEST_CASE("A grandchild ends when the child exits or is dropped") {
  const bool has_grace = GENERATE(false, true);
  const bool exits = GENERATE(false, true);
  int grandchild = 0;
  {
    sys::Child child(script(std::string(stubborn) + " read -r _"), {.has_grace = has_grace});
    grandchild = std::stoi(read_line(child));
    REQUIRE(sys::is_running(grandchild));
    if (exits) {
      child.close_input();
      read_all(child);
      CHECK(comes_to_an_end(grandchild));
    }
  }
  CHECK(comes_to_an_end(grandchild));
}

TEST_CASE("A grandchild ends when the owner of the child is killed") {
  const bool has_grace = GENERATE(false, true);
  const sys::TemporaryFolder folder(fs::temp_directory_path());
  const auto file = folder.path() / "grandchild";
  const pid_t owner = fork();
  if (owner == 0) {
    sys::Child child(script(std::string(stubborn) + " wait"), {.has_grace = has_grace});
    sys::write_file(file, read_line(child));
    raise(SIGKILL);
  }
  REQUIRE(waitpid(owner, nullptr, 0) == owner);
  CHECK(comes_to_an_end(std::stoi(sys::find_file_text(file).value_or(""))));
}

TEST_CASE("Only a child with grace gets to tidy up") {
  const bool has_grace = GENERATE(false, true);
  const sys::TemporaryFolder folder(fs::temp_directory_path());
  auto command = script("trap ': >tidied; exit' TERM; echo ready; while :; do sleep 0.02; done");
  command.folder = folder.path();
  {
    sys::Child child(command, {.has_grace = has_grace});
    read_line(child);
  }
  CHECK(fs::exists(folder.path() / "tidied") == has_grace);
}

TEST_CASE("Waiting for several children returns when one of them speaks") {
  const sys::Child silent({{"cat"}, "/"}, {});
  sys::Child speaker(script("echo word; read -r _"), {});
  sys::Child::wait_for_any({&silent, &speaker}, 1h);
  CHECK(speaker.read(0ms).out == "word\n");
}

TEST_CASE("A deadline ends a child whether it is silent or never stops printing") {
  std::string output;
  const auto keep = [&](std::string_view text) { output += text; };
  CHECK(sys::run_with_deadline(script("cat; echo out; echo err >&2; exit 2"), 60s, keep) == 2);
  CHECK(output == "out\nerr\n");
  CHECK_FALSE(sys::run_with_deadline(script("sleep 300"), 0s, keep));
  CHECK_FALSE(sys::run_with_deadline({{"yes"}, "/"}, 1s, [](std::string_view) {}));
}

TEST_CASE("Only whole lines are taken from a buffer") {
  std::string text = "one\n\npart";
  CHECK(sys::take_line(text) == "one");
  CHECK(sys::take_line(text) == "");
  CHECK_FALSE(sys::take_line(text));
  CHECK(text == "part");
}

}  // namespace control_room::test
