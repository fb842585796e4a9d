// What the user does to a task while its agent or its checks are running.
#include "support/workshop.hpp"

namespace control_room::test {
namespace {

// Writes one last file as it is stopped.
constexpr const char* busy_agent = R"sh([ $TURN = 1 ] || exit 0
trap 'sleep 0.1; echo last >last.txt; exit 1' TERM
echo half >half.txt; linger grandchild; hold agent)sh";

}  // namespace

TEST_CASE("Cancel stops the agent and keeps its work for a reopening") {
  const Workshop shop;
  const auto id = shop.enqueue("busy", busy_agent);
  const auto next = shop.enqueue("next", "true");
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("agent");
  shop.ok({"cancel", id});
  CHECK(runner.await_exit() == 0);
  shop.await_death("agent");
  shop.await_death("grandchild");
  CHECK(shop.state(id) == "CANCELED");
  CHECK(shop.state(next) == "REVIEW");

  shop.ok({"reopen", id});
  shop.ok({"enqueue", id});
  shop.work();
  shop.ok({"approve", id});
  CHECK(shop.on_main("half.txt") == "half\n");
}

TEST_CASE("Canceling an agent that has written nothing leaves no worktree") {
  const Workshop shop;
  const auto id = shop.enqueue("idle", "hold agent");
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("agent");
  shop.ok({"cancel", id});
  CHECK(runner.await_exit() == 0);
  await("the release", [&] { return !fs::exists(shop.worktree(id)); });
  shop.await_death("agent");
}

TEST_CASE("Block stops the agent and keeps the reason that the user gave") {
  const Workshop shop;
  const auto id = shop.enqueue("busy", busy_agent);
  Background runner(shop, {"work"});
  shop.await_note("agent");
  shop.ok({"block", id, "--reason", "Not now"});
  shop.await_death("agent");
  shop.await_death("grandchild");
  CHECK(shop.blocked_reason(id) == "Not now");

  shop.ok({"resume", id});
  shop.await_state(id, "REVIEW");
  CHECK(shop.turns(id) == 2);
  CHECK(shop.read(shop.worktree(id) / "half.txt") == "half\n");
}

TEST_CASE("Only an approval that names a tree stops an agent and it lands that tree") {
  const Workshop shop;
  const auto id = shop.enqueue("busy", busy_agent);
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("agent");
  CHECK(error_code(shop.refused({"approve", id, "-m", "Take it as it is"})) == "NOT_REVIEWED");
  CHECK(shop.is_alive("agent"));
  shop.ok({"approve", id, "-m", "Take it as it is", "--tree", text_at(shop.ok({"diff", id}), "tree")});
  CHECK_FALSE(shop.is_alive("agent"));
  CHECK(runner.await_exit() == 0);
  CHECK(shop.state(id) == "DONE");
  CHECK(shop.on_main("half.txt") == "half\n");
  CHECK(shop.on_main("last.txt") == "<missing>");
  CHECK(shop.read(shop.worktree(id) / "last.txt") == "last\n");
  CHECK(shop.turns(id) == 1);
}

TEST_CASE("A task that is canceled or blocked during its checks stops them and stays so") {
  const bool cancels = GENERATE(true, false);
  const Workshop shop;
  shop.set_script("check.test", "hold check");
  const auto id = shop.enqueue("writer", "echo new >new.txt");
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("check");
  shop.ok(cancels ? Words{"cancel", id} : Words{"block", id, "--reason", "Not now"});
  CHECK(runner.await_exit() == 0);
  shop.await_death("check");
  CHECK(shop.state(id) == (cancels ? "CANCELED" : "BLOCKED"));
  CHECK(shop.read(shop.worktree(id) / "new.txt") == "new\n");
  CHECK(shop.turns(id) == 1);
}

TEST_CASE("An approval given during the checks lands once they pass") {
  const Workshop shop;
  shop.set_script("check.test", "hold check");
  const auto id = shop.enqueue("writer", "echo new >new.txt");
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("check");
  Background approval(shop,
                      {"approve", id, "-m", "Add a file", "--tree", text_at(shop.ok({"diff", id}), "tree")});
  shop.await_state(id, "APPROVED");
  shop.release("check");
  CHECK(approval.await_exit() == 0);
  CHECK(runner.await_exit() == 0);
  CHECK(shop.git({"log", "--format=%s"}) == "Add a file\nBegin");
}

TEST_CASE("A check by hand during a turn takes out nothing that the agent wrote") {
  const Workshop shop;
  shop.set_script("check.test", "hold check");
  const auto id = shop.enqueue("writer", "touch one; hold first; touch two; hold second");
  Background runner(shop, {"work", "--until-idle"});
  shop.await_note("first");
  // It may be refused, or run somewhere else.
  sys::Child check(shop.command({"sh", "-c", shop.script("cr check T1; note checked $?")}), {});
  await("the check",
        [&] { return shop.note("check") != "<missing>" || shop.note("checked") != "<missing>"; });
  shop.release("first");
  shop.await_note("second");
  shop.release("check");
  shop.await_note("checked");
  shop.release("second");
  CHECK(runner.await_exit() == 0);
  CHECK(shop.ok({"diff", id}).at("files") == Json::array({"one", "two"}));
}

TEST_CASE("A turn does not begin in a worktree that is being checked") {
  const Workshop shop;
  const auto id = shop.enqueue("writer", "touch turn-$TURN");
  shop.work();
  shop.set_script("check.test", "hold check");
  Background check(shop, {"check", id});
  shop.await_note("check");
  shop.ok({"rework", id, "--summary", "More"});
  // The second task shows that the runner has had its chance with the first.
  const auto bystander = shop.enqueue("bystander", "hold bystander");
  Background runner(shop, {"work", "--until-idle", "--jobs", "2"});
  shop.await_note("bystander");
  shop.release("check");
  check.await_exit();
  shop.release("bystander");
  shop.await_state(id, "REVIEW");
  shop.await_state(bystander, "REVIEW");
  CHECK(shop.ok({"diff", id}).at("files") == Json::array({"turn-1", "turn-2"}));
}

}  // namespace control_room::test
