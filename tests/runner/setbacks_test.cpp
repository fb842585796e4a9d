// Failing checks, failing agents and a base that moves.
#include "support/workshop.hpp"

namespace control_room::test {

TEST_CASE("A failed check goes back to the agent with what it printed") {
  const Workshop shop;
  shop.set("check.test", "grep -q 2 result || { echo Expected two.; exit 1; }");
  const auto id = shop.enqueue("fixer", "echo $TURN >result; echo Report $TURN");
  shop.work();
  CHECK(shop.turns(id) == 2);
  CHECK(has(shop.prompt(id, 2), "Expected two."));
  CHECK(shop.need(id).at("text") == "Report 2");
  CHECK(shop.task(id).at("checks").at(0).at("passed") == true);

  shop.ok({"rework", id, "--summary", "Once more"});
  shop.work();
  CHECK_FALSE(has(shop.prompt(id, 3), "Expected two."));
}

TEST_CASE("A check that keeps failing blocks the task after the set number of retries") {
  const int retries = GENERATE(0, 2);
  const Workshop shop;
  if (retries != 2) shop.set("work.retries", std::to_string(retries));
  shop.set("check.test", "test ! -e bad || { seq 20000; echo The verdict.; exit 1; }");
  const auto id = shop.enqueue("stubborn", "echo $TURN >bad");
  const auto next = shop.enqueue("next", "touch good");
  shop.work();
  CHECK(shop.turns(id) == retries + 1);
  CHECK(has(shop.blocked_reason(id), "'test'"));
  CHECK(has(shop.blocked_reason(id), "The verdict."));
  CHECK(shop.state(next) == "REVIEW");

  shop.ok({"resume", id});
  shop.work();
  CHECK(shop.turns(id) == 2 * (retries + 1));
  CHECK(has(shop.prompt(id, retries + 2), "The verdict."));
  CHECK(shop.state(id) == "BLOCKED");
}

TEST_CASE("What a check writes is not part of the change under review") {
  const Workshop shop;
  shop.set("check.test", "echo built >output.o");
  const auto id = shop.enqueue("writer", "echo new >new.txt");
  shop.work();
  CHECK(shop.ok({"diff", id}).at("files") == Json::array({"new.txt"}));
}

TEST_CASE("A change to a forbidden file goes back to the agent") {
  const Workshop shop;
  const auto id =
      shop.enqueue("rover", "touch new; if [ $TURN = 1 ]; then echo x >b.txt; else git checkout b.txt; fi",
                   {"--forbid", "b.txt"});
  shop.work();
  CHECK(shop.turns(id) == 2);
  CHECK(shop.state(id) == "REVIEW");
  CHECK(shop.ok({"diff", id}).at("files") == Json::array({"new"}));
}

TEST_CASE("An agent that fails blocks its own task with its last words and keeps its work") {
  const Workshop shop;
  const auto failing = shop.enqueue("failing", "echo half >half.txt; echo Out of credit. >&2; exit 7");
  const auto missing = shop.enqueue("missing", "control-room-no-such-agent");
  const auto removed = shop.enqueue("removed", "true");
  const auto sound = shop.enqueue("sound", "true");
  shop.ok({"config", "unset", "agent.removed"});
  shop.work();
  CHECK(has(shop.blocked_reason(failing), "status 7"));
  CHECK(has(shop.blocked_reason(failing), "Out of credit."));
  CHECK(shop.turns(failing) == 1);
  CHECK(shop.read(shop.worktree(failing) / "half.txt") == "half\n");
  CHECK(has(shop.blocked_reason(missing), "control-room-no-such-agent"));
  CHECK(has(shop.blocked_reason(removed), "config set agent."));
  CHECK(shop.state(sound) == "REVIEW");
}

TEST_CASE("The time limit ends an agent and all that it started and resuming goes on from its work") {
  const Workshop shop;
  shop.set("work.timeout", "3");
  const auto id = shop.enqueue("slow",
                               "if [ $TURN = 1 ]; then trap '' TERM; echo half >half; linger grandchild; "
                               "hold slow; fi; cp half whole");
  shop.work();
  CHECK(has(shop.blocked_reason(id), "work.timeout"));
  shop.await_death("slow");
  shop.await_death("grandchild");

  shop.ok({"config", "unset", "work.timeout"});
  shop.ok({"resume", id});
  shop.work();
  shop.ok({"approve", id});
  CHECK(shop.on_main("whole") == "half\n");
}

TEST_CASE("What an agent leaves running is ended and does not hold up the review") {
  const Workshop shop;
  const auto id = shop.enqueue("untidy", "linger grandchild; echo Done.");
  shop.work();
  CHECK(shop.need(id).at("text") == "Done.");
  shop.await_death("grandchild");
}

TEST_CASE("The checks see the base as it is when the agent ends") {
  const Workshop shop;
  shop.set("check.test", "test -e later.txt && test -e new.txt");
  const auto id = shop.enqueue("writer", "echo new >new.txt; hold writer");
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("writer");
  shop.commit("later.txt", "later\n");
  shop.release("writer");
  CHECK(runner.await_exit() == 0);
  CHECK(shop.state(id) == "REVIEW");
  CHECK(shop.turns(id) == 1);
  CHECK(shop.ok({"diff", id}).at("files") == Json::array({"new.txt"}));
}

TEST_CASE("A conflict with the base goes to the agent and its markers never reach review") {
  const bool mends = GENERATE(true, false);
  const Workshop shop;
  const auto id =
      shop.enqueue("writer", std::string("if [ $TURN = 1 ]; then echo mine >a.txt; hold writer; else ") +
                                 (mends ? "grep -q '^<<<<<<<' a.txt && echo both >a.txt" : "true") + "; fi");
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("writer");
  shop.commit("a.txt", "theirs\n");
  shop.release("writer");
  CHECK(runner.await_exit() == 0);
  CHECK(has(shop.prompt(id, 2), "a.txt"));
  if (mends) {
    shop.ok({"approve", id});
    CHECK(shop.on_main("a.txt") == "both\n");
  } else {
    CHECK(has(shop.blocked_reason(id), "a.txt"));
    CHECK(has(shop.read(shop.worktree(id) / "a.txt"), "mine"));
  }
}

TEST_CASE("An approval that conflicts leads to a turn that is told of the conflict") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", "echo turn $TURN >a.txt");
  shop.work();
  shop.commit("a.txt", "theirs\n");
  CHECK(error_code(shop.refused({"approve", id})) == "INTEGRATION_CONFLICT");
  CHECK(shop.state(id) == "RUNNING");
  shop.work();
  CHECK(has(shop.prompt(id, 2), "a.txt"));
  shop.ok({"approve", id});
  CHECK(shop.on_main("a.txt") == "turn 2\n");
}

TEST_CASE("An agent that commits its work still reaches review and lands") {
  const Workshop shop;
  shop.set("check.test", "test -e new.txt");
  const auto id = shop.enqueue("committer", "echo new >new.txt; git add new.txt; git commit -qm Mine");
  shop.work();
  CHECK(shop.on_main("new.txt") == "<missing>");
  shop.ok({"approve", id});
  CHECK(shop.on_main("new.txt") == "new\n");
}

TEST_CASE("An agent that leaves its branch is sent back to it") {
  const Workshop shop;
  const auto id = shop.enqueue(
      "rover", "touch new; if [ $TURN = 1 ]; then git checkout -qb elsewhere; else git checkout -q -; fi");
  shop.work();
  CHECK(has(shop.prompt(id, 2), "elsewhere"));
  shop.ok({"approve", id});
  CHECK(shop.on_main("new") == "");
}

TEST_CASE("A task whose worktree cannot be made or is lost is blocked and the queue goes on") {
  const Workshop shop;
  const auto obstructed = shop.enqueue("obstructed", "true");
  const auto lost = shop.enqueue("lost", R"(folder=$PWD; cd /; rm -rf "$folder")");
  const auto sound = shop.enqueue("sound", "true");
  shop.write(shop.worktree(obstructed) / "precious.txt", "mine\n");
  shop.work();
  CHECK(has(shop.blocked_reason(obstructed), obstructed));
  CHECK(shop.read(shop.worktree(obstructed) / "precious.txt") == "mine\n");
  CHECK(has(shop.blocked_reason(lost), "missing"));
  CHECK(shop.state(sound) == "REVIEW");
}

}  // namespace control_room::test
