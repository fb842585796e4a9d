// Set-up may take minutes, and must hold up nothing but its own task.
#include "support/workshop.hpp"

namespace control_room::test {
namespace {

// Returns the task. Its set-up must `hold setup`.
std::string kill_during_setup(const Workshop& shop) {
  auto id = shop.add();
  {
    const Background killed(shop, {"run", id, "--isolated"});
    shop.await_note("setup");
  }
  shop.await_death("setup");
  return id;
}

}  // namespace

TEST_CASE("Other tasks start and land while one worktree is being set up") {
  const Workshop shop;
  const auto ready = shop.start_isolated();
  shop.write(shop.worktree(ready) / "new.txt", "new\n");
  shop.set_script("setup", "note runs once; hold setup; echo made >made.txt");
  const auto slow = shop.add();
  Background start(shop, {"run", slow, "--isolated"});
  shop.await_note("setup");

  shop.ok({"approve", ready, "-m", "Add a file"});
  CHECK(shop.on_main("new.txt") == "new\n");
  CHECK(shop.state(shop.start_shared()) == "RUNNING");
  CHECK(shop.state(slow) == "QUEUED");
  CHECK(shop.ok({"doctor"}).at("healthy") == true);

  shop.release("setup");
  CHECK(start.await_exit() == 0);
  CHECK(shop.state(slow) == "RUNNING");
  CHECK(shop.note("runs") == "once\n");
  CHECK(shop.ok({"diff", slow}).at("fileCount") == 0);
}

TEST_CASE("The worktrees of agents are set up side by side") {
  const Workshop shop;
  shop.set_script("setup", "hold \"$(basename \"$PWD\")\"");
  const Words ids{shop.enqueue("one", "touch one"), shop.enqueue("two", "touch two")};
  Background runner(shop, {"work", "--jobs", "2", "--until-idle"});
  for (const auto& id : ids) shop.await_note(id);
  for (const auto& id : ids) shop.release(id);
  CHECK(runner.await_exit() == 0);
  for (const auto& id : ids) CHECK(shop.state(id) == "REVIEW");
}

TEST_CASE("A set-up that was killed runs again and a task canceled during it is released") {
  const Workshop shop;
  shop.set_script("setup", "note runs once; hold setup; echo made >made.txt");
  const auto id = kill_during_setup(shop);
  const bool cancels = GENERATE(false, true);
  Background again(shop, {"settle"});
  await("the second set-up", [&] { return shop.note("runs") == "once\nonce\n"; });
  // A cancel stops the set-up by itself.
  cancels ? void(shop.ok({"cancel", id})) : shop.release("setup");
  CHECK(again.await_exit() == 0);
  CHECK(shop.state(id) == (cancels ? "CANCELED" : "RUNNING"));
  CHECK(shop.read(shop.worktree(id) / "made.txt") == (cancels ? "<missing>" : "made\n"));
}

TEST_CASE("Work done after a set-up was killed is not taken for its output") {
  const Workshop shop;
  shop.set_script("setup", "echo made >made.txt; echo 1 >>b.txt; hold setup");
  const auto id = kill_during_setup(shop);
  for (const char* file : {"a.txt", "b.txt", "mine.txt"}) shop.write(shop.worktree(id) / file, "mine\n");
  shop.release("setup");
  CHECK(has(to_text(shop.ok({"settle"}).at("warnings")), "a.txt, mine.txt"));

  CHECK(shop.ok({"approve", id, "-m", "Add my work"}).at("completions").at(0).at("files") ==
        Json::array({"a.txt", "mine.txt"}));
  const auto kept = text_at(shop.ok({"clean"}).at("refs").at(0), "ref");
  CHECK(shop.git({"show", kept + ":b.txt"}) == "mine");
}

TEST_CASE("A queue edit does not wait for the set-up of another task") {
  const Workshop shop;
  shop.set_script("setup", "note runs once; hold setup");
  const auto id = kill_during_setup(shop);
  const auto other = shop.add();
  shop.ok({"enqueue", other});
  CHECK(shop.state(other) == "RUNNING");
  await("the second set-up", [&] { return shop.note("runs") == "once\nonce\n"; });
  shop.release("setup");
  shop.await_state(id, "RUNNING");
}

TEST_CASE("A large worktree is gone when its approval returns and is then deleted") {
  const Workshop shop;
  const auto id = shop.start_isolated();
  for (int number = 0; number < 300; ++number)
    shop.write(shop.worktree(id) / std::to_string(number), "text\n");
  shop.ok({"approve", id, "-m", "Add many files"});
  CHECK_FALSE(fs::exists(shop.worktree(id)));
  CHECK(shop.read("299") == "text\n");
  await("an empty trash", [&] { return fs::is_empty(shop.repo / ".git/control-room/trash"); });
}

}  // namespace control_room::test
