#include "control_room/sys/lock.hpp"

#include <unistd.h>

#include <future>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/process.hpp"
#include "control_room/sys/temporary_folder.hpp"
#include "support/catch.hpp"

namespace control_room::test {

using namespace std::chrono_literals;

TEST_CASE("A lock has one holder and says what that holder is doing") {
  const sys::TemporaryFolder folder(fs::temp_directory_path());
  const auto file = folder.path() / "lock";
  auto lock = sys::FileLock::acquire(file, 0ms);
  if (!lock) throw std::runtime_error("A new lock should be free.");
  lock->announce("doing something with a long name");
  lock->announce("landing");
  CHECK(sys::FileLock::holder(file) == "process " + std::to_string(getpid()) + ", which is landing");
  CHECK_FALSE(sys::FileLock::acquire(file, 10ms));

  auto waiter = std::async(std::launch::async, [&] { return sys::FileLock::acquire(file, 60s).has_value(); });
  lock.reset();
  CHECK(waiter.get());
}

TEST_CASE("The next holder of a lock ends the child that the last one left") {
  const sys::TemporaryFolder folder(fs::temp_directory_path());
  const auto file = folder.path() / "lock";
  auto lock = sys::FileLock::acquire(file, 0ms);
  if (!lock) throw std::runtime_error("A new lock should be free.");
  const sys::Command command{
      {"sh", "-c", ": > started; exec sleep 60"}, folder.path(), {}, "", lock->child_guard()};
  auto child = std::async(std::launch::async, [&] { return sys::run(command).status; });
  REQUIRE(sys::wait_until([&] { return fs::exists(folder.path() / "started"); }, 60s));

  lock.reset();
  CHECK(sys::FileLock::acquire(file, 0ms));
  CHECK(child.get() > 128);
}

}  // namespace control_room::test
