// A task that is stopped from elsewhere keeps its workspace until its turn is over.
#include "support/host.hpp"

namespace control_room::test {
namespace {

using Catch::Matchers::ContainsSubstring;

// T0001 is in mid-turn in the shared checkout, and T0002 is next.
struct Busy {
  Busy() {
    enqueued(host, "b");
    worker.say("Carry on");
    host.write("a.txt", "early\n");
  }

  void check_still_held() const {
    host.terminal({"settle"});
    CHECK(host.state("T2") == "QUEUED");
    CHECK_THAT(text_at(host.task("T2"), "waitingOn"),
               ContainsSubstring("T0001") && ContainsSubstring("turn"));
    CHECK(host.read("a.txt") == "early\n");
  }

  void check_handed_over() const {
    CHECK_THAT(host.await_brief("b"), ContainsSubstring("T0002"));
    CHECK(host.state("T2") == "RUNNING");
    CHECK(host.changes() == "");
  }

  Host host;
  Thread worker = running(host, "a");
};

}  // namespace

TEST_CASE_METHOD(Busy, "A cancel in mid-turn hands over the checkout only when the turn is over") {
  host.terminal({"cancel", "T1"});
  CHECK(worker.state() == "CANCELED");
  check_still_held();
  CHECK_THAT(denial_of(worker.patch("*** Delete File: a.txt")), ContainsSubstring("CANCELED"));
  host.write("late.txt", "late\n");

  SECTION("it stops") { worker.send("Stop"); }
  SECTION("it is interrupted") { worker.send("Interrupt"); }
  SECTION("the session ends") { worker.send("SessionEnd"); }
  SECTION("the session is resumed") { worker.send("SessionStart", {{"source", "resume"}}); }
  SECTION("the user starts another") { worker.say("What happened?"); }
  SECTION("another starts with no prompt") {
    worker.begin_turn("");
    worker.run_shell();
  }
  SECTION("the user cancels again") { host.terminal({"cancel", "T1"}); }
  check_handed_over();
  CHECK(host.read(host.worktree("T0001") / "late.txt") == "late\n");
  CHECK(host.read(host.worktree("T0001") / "a.txt") == "early\n");
}

TEST_CASE_METHOD(Busy, "Nothing that happens inside the turn ends the wait") {
  host.terminal({"cancel", "T1"});
  worker.run_shell();
  worker.send("SessionStart", {{"source", "compact"}});
  worker.interject("Are you still there?");
  worker.interject("Queue status");
  worker.send("Stop", {{"agent_id", "agent"}, {"turn_id", "other"}});
  Thread reviewer(host, "reviewer", {{"session_id", "a"}, {"source", {{"subagent", "review"}}}});
  reviewer.say("Review it", "");
  reviewer.run_shell();
  check_still_held();
  CHECK(host.refused({"run", "T2"}, host.as("")).contains("error"));
}

TEST_CASE_METHOD(Busy, "Every way of stopping a task from elsewhere waits for its turn") {
  SECTION("block") { host.terminal({"block", "T1", "--reason", "Not now"}); }
  SECTION("cancel from the console") {
    auto other = console(host);
    other.say("Please cancel the first task");
    other.ok({"cancel", "T1"});
  }
  check_still_held();
  worker.send("Stop");
  check_handed_over();
}

// Another Stop hook can tell the model to go on, which it does under the same turn ID.
TEST_CASE_METHOD(Busy, "A turn that goes on after its Stop event is still waited for") {
  worker.send("Stop");
  worker.run_shell();
  host.terminal({"cancel", "T1"});
  check_still_held();
}

TEST_CASE_METHOD(Busy, "A cancel does not wait for a turn that cannot write any more") {
  SECTION("the task cancels itself") { worker.ok({"cancel"}); }
  SECTION("the turn is over") {
    worker.send("Stop");
    host.terminal({"cancel", "T1"});
  }
  SECTION("the hook ended the turn") {
    worker.say("Status");
    host.terminal({"cancel", "T1"});
  }
  SECTION("Codex has died") {
    // The hook takes its parent for Codex, and this shell is gone by the time of the cancel.
    worker.begin_turn(terminal_client);
    auto hook = host.hook_command(to_text(worker.input("UserPromptSubmit", {{"prompt", "Go on"}})));
    hook.arguments = {"/bin/sh", "-c", "\"$0\" hook; exit", CONTROL_ROOM_BINARY};
    REQUIRE(has(sys::run(hook).out, "RUNNING"));
    host.terminal({"cancel", "T1"});
  }
  CHECK(host.state("T2") == "RUNNING");
  check_handed_over();
}

TEST_CASE("A worktree outlives a cancel until its turn is over") {
  const Host host;
  auto worker = running(host, "a", "Run isolated now");
  worker.say("Carry on");
  host.terminal({"cancel", "T1"});
  CHECK(fs::exists(host.worktree("T0001") / "a.txt"));
  worker.send("Interrupt");
  CHECK(eventually([&] { return !fs::exists(host.worktree("T0001")); }));
  host.terminal({"settle"});
}

}  // namespace control_room::test
