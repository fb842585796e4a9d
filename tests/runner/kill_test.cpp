// SIGKILL of `work`, or of the `run-agent` that it starts for each task.
#include "support/workshop.hpp"

namespace control_room::test {
namespace {

// Agents and checks are children of `run-agent`.
constexpr const char* stall = "note run-agent $PPID; linger grandchild; hold stalled";

void run_and_kill(const Workshop& shop, const std::string& victim) {
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("stalled");
  if (victim == "work") return;
  shop.kill("run-agent");
  CHECK(runner.await_exit() == 1);
  CHECK(has(runner.output, "T0001 was cut short"));
}

}  // namespace

TEST_CASE("A kill during a turn leaves no agent and the next runner goes on from its files") {
  const std::string victim = GENERATE("work", "run-agent");
  const Workshop shop;
  const auto id = shop.enqueue(
      "writer", std::string("echo $TURN >>turns; [ $TURN != 1 ] || { trap '' TERM; ") + stall + "; }");
  run_and_kill(shop, victim);
  for (const char* process : {"run-agent", "stalled", "grandchild"}) shop.await_death(process);
  CHECK(shop.state(id) == "RUNNING");

  shop.work();
  CHECK(has(shop.prompt(id, 2), "not your first turn"));
  shop.ok({"approve", id});
  CHECK(shop.on_main("turns") == "1\n2\n");
}

TEST_CASE("A runner that follows a kill at once starts no agent while the old one lives") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", std::string("if [ $TURN = 1 ]; then ") + stall + R"sh(; fi
    for old in $(cat "$NOTES/stalled" "$NOTES/grandchild"); do
      if kill -0 $old && grep -qsv ') Z ' /proc/$old/stat; then note living $old; fi
    done)sh");
  run_and_kill(shop, "work");
  shop.work();
  CHECK(shop.state(id) == "REVIEW");
  CHECK(shop.note("living") == "<missing>");
}

TEST_CASE("A kill during the checks costs no turn and loses no report") {
  const std::string victim = GENERATE("work", "run-agent");
  const Workshop shop;
  shop.set_script("check.test",
                  std::string(R"(note checks run; [ -e "$NOTES/stalled" ] || { )") + stall + "; }");
  const auto id = shop.enqueue("writer", "echo new >new.txt; echo Done.; echo Subject: Add a file");
  run_and_kill(shop, victim);
  for (const char* process : {"run-agent", "stalled", "grandchild"}) shop.await_death(process);

  shop.work();
  CHECK(shop.turns(id) == 1);
  CHECK(shop.note("checks") == "run\nrun\n");
  CHECK(shop.need(id).at("text") == "Done.");
  CHECK(shop.need(id).at("commitMessage") == "Add a file");
  shop.ok({"approve", id});
  CHECK(shop.on_main("new.txt") == "new\n");
}

TEST_CASE("A killed check costs the agent no turn and leaves nothing in its worktree") {
  const Workshop shop;
  shop.set("work.retries", "0");
  shop.set_script("check.test",
                  std::string(R"([ -e "$NOTES/stalled" ] || { touch litter.o; )") + stall + "; }");
  const auto id = shop.enqueue("writer", "echo new >new.txt");
  run_and_kill(shop, "work");
  shop.work();
  CHECK(shop.turns(id) == 1);
  CHECK(shop.state(id) == "REVIEW");
  CHECK(shop.ok({"diff", id}).at("files") == Json::array({"new.txt"}));
}

TEST_CASE("A kill does not reset the count of failed checks") {
  const Workshop shop;
  shop.set("work.retries", "1");
  shop.set("check.test", "echo The verdict.; false");
  const auto id = shop.enqueue("writer", std::string("[ $TURN != 2 ] || { ") + stall + "; }");
  run_and_kill(shop, "work");
  shop.work();
  CHECK(has(shop.prompt(id, 3), "The verdict."));
  CHECK(shop.turns(id) == 3);
  CHECK(shop.state(id) == "BLOCKED");
}

TEST_CASE("A waiting runner takes over when the other is killed") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", std::string("[ $TURN != 1 ] || { ") + stall + "; }");
  std::optional<Background> first(std::in_place, shop, Words{"work"});
  shop.await_note("stalled");
  Background second(shop, {"work"});
  second.await_output("Running agent tasks");
  first.reset();
  shop.await_state(id, "REVIEW");
  CHECK(shop.turns(id) == 2);
  CHECK(shop.ok({"status"}).at("working") == true);
}

TEST_CASE("A runner finishes an approval that was killed so that its dependents go on") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", "touch new");
  const auto dependent = shop.enqueue("dependent", "test -e new");
  shop.ok({"depend", dependent, "--on", id});
  shop.work();
  shop.set_script("check.test", R"([ -e "$NOTES/stalled" ] || hold stalled)");
  {
    const Background approval(shop, {"approve", id});
    shop.await_note("stalled");
  }
  shop.await_death("stalled");
  SECTION("as it runs on") {
    const Background runner(shop, {"work"});
    shop.await_state(dependent, "REVIEW");
  }
  SECTION("before it calls itself idle") { shop.work(); }
  CHECK(shop.state(id) == "DONE");
  CHECK(shop.state(dependent) == "REVIEW");
}

TEST_CASE("A kill during the set-up of a worktree does not leave the agent without it") {
  const Workshop shop;
  shop.write(".git/info/exclude", "installed\n");
  shop.set_script("setup", std::string(R"([ -e "$NOTES/stalled" ] || { )") + stall + "; }; touch installed");
  const auto id = shop.enqueue("writer", "test -e installed");
  run_and_kill(shop, "work");
  shop.await_death("grandchild");
  shop.work();
  CHECK(shop.state(id) == "REVIEW");
}

TEST_CASE("A runner goes on after its binary has been replaced") {
  const Workshop shop;
  const auto binary = shop.root / "control-room";
  fs::copy_file(CONTROL_ROOM_BINARY, binary);
  const sys::Child runner(shop.command({binary.string(), "work"}), {});
  await("the runner", [&] { return shop.ok({"status"}).at("working") == true; });
  fs::copy_file(CONTROL_ROOM_BINARY, shop.root / "newer");
  fs::rename(shop.root / "newer", binary);
  shop.await_state(shop.enqueue("later", "touch made"), "REVIEW");
}

}  // namespace control_room::test
