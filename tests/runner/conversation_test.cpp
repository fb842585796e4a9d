// Requests for changes, questions and their answers.
#include "support/workshop.hpp"

namespace control_room::test {

TEST_CASE("Each request for changes brings one more turn in the same worktree") {
  const Workshop shop;
  const auto id =
      shop.enqueue("writer", "echo $TURN >>turns; echo Report $TURN; [ $TURN != 1 ] || echo Subject: Count");
  shop.work();
  shop.ok({"rework", id, "--summary", "Cover deletions"});
  shop.work();
  CHECK(has(shop.prompt(id, 2), "Cover deletions"));
  CHECK(has(shop.prompt(id, 2), "Report 1"));

  shop.ok({"rework", id, "--summary", "Rename it"});
  shop.work();
  CHECK(has(shop.prompt(id, 3), "Rename it"));
  CHECK_FALSE(has(shop.prompt(id, 3), "Cover deletions"));
  CHECK(shop.need(id).at("text") == "Report 3");
  CHECK(shop.need(id).at("commitMessage") == "Count");
  shop.ok({"approve", id});
  CHECK(shop.on_main("turns") == "1\n2\n3\n");
}

TEST_CASE("An agent is told to continue its conversation on every turn but the first") {
  const std::string says = GENERATE("echo Done.", "echo Subject: Only this");
  const Workshop shop;
  const auto id = shop.enqueue("writer", "note continues \"${CONTROL_ROOM_CONTINUE-no}\"; " + says);
  shop.work({}, {.environment = {{"CONTROL_ROOM_CONTINUE", "inherited"}}});
  shop.ok({"rework", id, "--summary", "Again"});
  shop.work();
  CHECK(shop.note("continues") == "no\n1\n");
}

TEST_CASE("Requests made during a turn or its checks are heard before any review") {
  const bool during_checks = GENERATE(false, true);
  const Workshop shop;
  if (during_checks) shop.set_script("check.test", "hold busy");
  const auto id =
      shop.enqueue("writer", std::string("echo $TURN >turn") + (during_checks ? "" : "; hold busy"));
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("busy");
  shop.ok({"rework", id, "--summary", "Cover deletions"});
  shop.ok({"rework", id, "--summary", "Rename it"});
  shop.release("busy");
  CHECK(runner.await_exit() == 0);
  CHECK(shop.turns(id) == 2);
  CHECK(has(shop.prompt(id, 2), "Cover deletions"));
  CHECK(has(shop.prompt(id, 2), "Rename it"));
  CHECK(shop.state(id) == "REVIEW");
  CHECK(shop.ok({"log", id, "--kind", "REVIEW_REQUESTED"}).at("events").size() == 1);
}

TEST_CASE("A request for changes with no runner says what it waits for") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", "true");
  shop.work();
  shop.ok({"rework", id, "--summary", "Again"});
  CHECK(has(text_at(shop.task(id), "waitingOn"), "control-room work"));
}

TEST_CASE("A request outlives a turn that fails") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", "[ $TURN != 2 ]");
  shop.work();
  shop.ok({"rework", id, "--summary", "Cover deletions"});
  shop.work();
  shop.ok({"resume", id});
  shop.work();
  CHECK(has(shop.prompt(id, 3), "Cover deletions"));
}

TEST_CASE("A request for changes takes a blocked task back to its agent") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", "[ $TURN != 1 ]");
  shop.work();
  REQUIRE(shop.state(id) == "BLOCKED");
  shop.ok({"rework", id, "--summary", "Use the other key"});
  shop.work();
  CHECK(has(shop.prompt(id, 2), "Use the other key"));
  CHECK(shop.state(id) == "REVIEW");
}

TEST_CASE("A request for changes cannot put a task to work that was blocked before it started") {
  const Workshop shop;
  const auto needed = shop.plan("needed", "true");
  const auto id = shop.enqueue("writer", "true");
  shop.ok({"depend", id, "--on", needed});
  shop.ok({"block", id, "--reason", "Not now"});
  // Whether it is refused or kept for later is open.
  CHECK(shop.run({"rework", id, "--summary", "Use the other key"}).status <= 1);
  shop.work();
  CHECK(shop.turns(id) == 0);
  CHECK(shop.state(id) != "RUNNING");
}

TEST_CASE("A request for changes to a task whose approval conflicted brings the conflict with it") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", R"(cp a.txt "$NOTES/seen-$TURN"; echo turn $TURN >a.txt)");
  shop.work();
  shop.commit("a.txt", "theirs\n");
  shop.refused({"approve", id});
  shop.ok({"rework", id, "--summary", "Keep both"});
  shop.work();
  CHECK(has(shop.note("seen-2"), "theirs"));
  CHECK(has(shop.prompt(id, 2), "Keep both"));
  CHECK(shop.state(id) == "REVIEW");
}

TEST_CASE("A question frees the slot and waits for its answer") {
  const Workshop shop;
  shop.set_script("check.test", "test ! -e asked || note checked asker");
  const auto id =
      shop.enqueue("asker", "touch asked; [ $TURN != 1 ] || cr ask --question 'Tabs or spaces?' >&2");
  const auto next = shop.enqueue("next", "true");
  shop.work();
  CHECK(shop.need(id).at("need") == "answer");
  CHECK(shop.need(id).at("text") == "Tabs or spaces?");
  CHECK(shop.state(next) == "REVIEW");
  CHECK(shop.work().empty());
  CHECK(shop.note("checked") == "<missing>");

  shop.ok({"rework", id, "--summary", "The second"});
  CHECK(shop.need(id).is_null());
  shop.work();
  CHECK(has(shop.prompt(id, 2), "The second"));
  CHECK(has(shop.prompt(id, 2), "Tabs or spaces?"));
  CHECK(shop.state(id) == "REVIEW");
}

TEST_CASE("An answer that comes before the asking turn has ended is not lost") {
  const Workshop shop;
  const auto id = shop.enqueue("asker", "[ $TURN != 1 ] || { cr ask --question 'Which?'; hold asked; }");
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("asked");
  shop.ok({"rework", id, "--summary", "The second"});
  shop.release("asked");
  CHECK(runner.await_exit() == 0);
  CHECK(has(shop.prompt(id, 2), "The second"));
  CHECK(shop.state(id) == "REVIEW");
}

TEST_CASE("The report stands in for a question that was not spelled out") {
  const Workshop shop;
  const auto id = shop.enqueue("asker", "[ $TURN = 3 ] || cr ask >&2; echo Question $TURN");
  shop.work();
  CHECK(shop.need(id).at("text") == "Question 1");
  shop.ok({"answered", id});
  shop.work();
  CHECK(shop.need(id).at("text") == "Question 2");
}

}  // namespace control_room::test
