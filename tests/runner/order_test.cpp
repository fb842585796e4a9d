#include "support/workshop.hpp"

namespace control_room::test {

TEST_CASE("An agent task waits for work and leaves the shared checkout to others") {
  const Workshop shop;
  const auto id = shop.enqueue("first", "pwd -P >\"$NOTES/folder\"; echo new >new.txt");
  const auto plain = shop.add();
  shop.ok({"enqueue", plain});
  shop.ok({"settle"});
  CHECK(shop.state(id) == "QUEUED");
  CHECK(has(shop.task(id).at("waitingOn"), "control-room work"));
  CHECK(shop.state(plain) == "RUNNING");
  CHECK(shop.turns(id) == 0);

  shop.work();
  CHECK(shop.state(id) == "REVIEW");
  CHECK(shop.note("folder") == shop.worktree(id).string() + "\n");
  CHECK(shop.changes() == "");
  CHECK(shop.on_main("new.txt") == "<missing>");
  CHECK(shop.state(plain) == "RUNNING");
}

TEST_CASE("Running an agent task at once gives it a worktree and leaves its agent to work") {
  const Workshop shop;
  const auto id = shop.plan("first", "echo new >new.txt");
  shop.ok({"run", id});
  CHECK(shop.task(id).at("workspaceMode") == "isolated");
  CHECK(shop.git({"branch", "--show-current"}) == "main");
  CHECK(shop.turns(id) == 0);
  shop.work();
  CHECK(shop.state(id) == "REVIEW");
}

TEST_CASE("Agents go in queue order and a task that is only planned is left alone") {
  const Workshop shop;
  for (const std::string name : {"a", "b", "c"}) shop.enqueue(name, "note order " + name);
  const auto planned = shop.plan("d", "note order d");
  shop.ok({"move", "T3", "--before", "T1"});

  Words story;
  for (const auto& event : shop.work())
    story.push_back(text_at(event, "event") + " " + text_at(event.at("task"), "semanticName"));
  CHECK(shop.note("order") == "c\na\nb\n");
  CHECK(story == Words{"started c", "review c", "started a", "review a", "started b", "review b"});
  CHECK(shop.state(planned) == "PLANNING");
  CHECK(shop.work().empty());
}

TEST_CASE("A dependent task starts once its dependency has landed and is given that report") {
  const Workshop shop;
  const auto base = shop.plan("base", "echo base >base.txt; echo The parser is in base.txt.");
  const auto top = shop.plan("top", "cp base.txt top.txt");
  shop.ok({"depend", top, "--on", base});
  shop.ok({"enqueue", top});
  shop.ok({"enqueue", base});
  shop.work({"--jobs", "2"});
  CHECK(shop.state(base) == "REVIEW");
  CHECK(shop.state(top) == "QUEUED");

  Background runner(shop, {"work"});
  runner.await_output("Running agent tasks");
  shop.ok({"approve", base});
  shop.await_state(top, "REVIEW");
  CHECK(has(shop.prompt(top, 1), "The parser is in base.txt."));
  shop.ok({"approve", top});
  CHECK(shop.on_main("top.txt") == "base\n");
  CHECK(shop.git({"log", "--format=%s"}) == "Reach top\nReach base\nBegin");
}

TEST_CASE("No more agents run at once than there are jobs") {
  const Workshop shop;
  shop.enqueue("a", "hold a; note order a");
  shop.enqueue("b", "hold b; note order b");
  const auto third = shop.enqueue("c", "note order c");
  Background runner(shop, {"work", "--jobs", "2", "--until-idle"});
  shop.await_note("a");
  shop.await_note("b");
  CHECK(shop.state(third) == "QUEUED");
  CHECK(has(shop.task(third).at("waitingOn"), "free slot"));

  shop.release("b");
  shop.await_state(third, "REVIEW");
  shop.release("a");
  CHECK(runner.await_exit() == 0);
  CHECK(shop.note("order") == "b\nc\na\n");
}

TEST_CASE("Two runners share a queue and no task gets two agents") {
  const Workshop shop;
  shop.set("check.any", "true");
  Words ids;
  for (const std::string name : {"a", "b", "c", "d", "e", "f"})
    ids.push_back(shop.enqueue(name, "touch " + name));
  Background one(shop, {"work", "--jobs", "2", "--until-idle"});
  Background other(shop, {"work", "--jobs", "2", "--until-idle"});
  CHECK(one.await_exit() == 0);
  CHECK(other.await_exit() == 0);
  for (const auto& id : ids) {
    CHECK(shop.state(id) == "REVIEW");
    CHECK(shop.turns(id) == 1);
  }
}

TEST_CASE("A second runner passes over a live task and takes the next") {
  const Workshop shop;
  const auto live = shop.enqueue("live", "hold live");
  const auto next = shop.enqueue("next", "true");
  Background first(shop, {"work", "--until-idle"});
  shop.await_note("live");
  shop.work();
  CHECK(shop.run({"run-agent", live}).status == 0);
  CHECK(shop.state(next) == "REVIEW");
  CHECK(shop.is_alive("live"));

  shop.release("live");
  CHECK(first.await_exit() == 0);
  CHECK(shop.state(live) == "REVIEW");
  CHECK(shop.turns(live) == 1);
}

TEST_CASE("The board hosts the same runner and takes its agents with it when killed") {
  const Workshop shop;
  const auto quick = shop.enqueue("quick", "touch quick");
  shop.enqueue("slow", "linger grandchild; hold slow");
  {
    Background server(shop, {"serve", "--port", "0", "--work"});
    server.await_output(quick + " is ready for review");
    shop.await_note("slow");
    CHECK(shop.ok({"status"}).at("working") == true);
  }
  shop.await_death("slow");
  shop.await_death("grandchild");
  CHECK(shop.ok({"status"}).at("working") == false);
}

TEST_CASE("An agent task needs a known agent and a goal and work needs a sensible number of jobs") {
  const Workshop shop;
  shop.set_agent("known", "true");
  CHECK(error_code(shop.refused({"add", "A", "--agent", "unknown", "--goal", "G"})) == "UNKNOWN_AGENT");
  CHECK(shop.run({"add", "A", "--agent", "known"}).status == 2);
  CHECK(shop.ok({"status"}).at("nextTaskId") == "T0001");
  for (const char* jobs : {"0", "-1", "33", "many", "1.5"}) {
    const auto finished = shop.run({"work", "--until-idle", std::string("--jobs=") + jobs});
    CHECK(finished.status != 0);
    CHECK(has(finished.err, "--jobs"));
  }
}

}  // namespace control_room::test
