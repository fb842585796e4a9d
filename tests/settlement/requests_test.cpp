// No request is lost, and none is refused for being early.
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"
#include "support/desk.hpp"

namespace control_room::test {

namespace {

void request(const Desk& box, const std::string& kind, const std::string& id, Words more = {}) {
  more.insert(more.begin(), {"request-" + kind, "--task", id, "--event-key", sys::random_hex(4)});
  box.ok(more);
}

void await_requests(const Desk& box, const std::string& id, const std::string& kind, std::size_t count) {
  REQUIRE(sys::wait_until(
      [&] {
        const auto events = box.ok({"log", id, "--kind", kind}).at("events");
        return events.size() == count && !events.back().at("result").is_null();
      },
      patience));
}

// Holds the Git lock, in another task's hook.
Held hold_the_lock(const Desk& box) {
  box.pause_in("pre-commit");
  return {box, approval(box.work(true, "c.txt", "busy\n"))};
}

}  // namespace

TEST_CASE("Requests that wait for the lock together are each carried out in order") {
  const Desk box;
  const auto id = box.start_isolated();
  box.shell("printf '\\0task' | tee a.txt > b.txt", box.worktree(id));
  box.on_base("printf '\\0base' | tee a.txt > b.txt");
  box.ok({"sync", id});
  box.write(box.worktree(id) / "new.txt", "new\n");
  const auto busy = hold_the_lock(box);
  const Victim first(box, {"resolve", id, "a.txt"});
  const Victim second(box, {"resolve", id, "b.txt"});
  await_requests(box, id, "RESOLVE_REQUESTED", 2);

  SECTION("before an approval that follows them") {
    const Victim third(box, approval(id));
    await_requests(box, id, "APPROVAL_REQUESTED", 1);
    CHECK(busy.finish() == 0);
    for (const auto* each : {&first, &second, &third}) CHECK(each->wait() == 0);
    CHECK(box.on_main("new.txt") == "new\n");
  }
  SECTION("or told that a cancel has withdrawn them") {
    const Victim third(box, {"cancel", id});
    for (const auto* each : {&first, &second}) CHECK(each->wait() == 1);
    CHECK(has(first.output(), "withdrawn by a later `cancel`"));
    CHECK(busy.finish() == 0);
    CHECK(third.wait() == 0);
  }
}

TEST_CASE("A run that is withdrawn while it waits does not report success") {
  const Desk box;
  const auto id = box.add();
  const auto busy = hold_the_lock(box);
  const Victim run(box, {"run", id, "--isolated"});
  await_requests(box, id, "RUN_ISOLATED_NOW_REQUESTED", 1);
  box.ok({"plan", id});
  CHECK(run.wait() == 1);
}

TEST_CASE("A protocol request is judged by the state that the pending ones lead to") {
  const Desk box;
  const std::string first = box.ok({"join", "First"}, {.thread = "ann"}).at("task").at("taskId");
  const auto second = box.add();
  const auto refusal_of = [&](const std::string& kind) {
    return code_of(box.refused({"request-" + kind, "--task", first, "--event-key", "refused"}));
  };
  request(box, "enqueue", first);
  SECTION("so it can follow a task that is only about to be queued") {
    request(box, "enqueue", second, {"--after", first});
    request(box, "move", second, {"--position", "1"});
    box.ok({"settle"});
    CHECK(box.state(second) == "RUNNING");
    CHECK(box.state(first) == "QUEUED");
  }
  SECTION("so an exclusion can follow a cancel") {
    request(box, "cancel", first, {"--user-request-id", "1"});
    CHECK(refusal_of("enqueue") == "WRONG_STATE");
    request(box, "exclude", first, {"--user-request-id", "2", "--reason", "A question"});
    CHECK_FALSE(has(to_text(box.ok({"settle"})), "REJECTED"));
    CHECK(box.ok({"status"}, {.thread = "ann"}).at("role") == "EXCLUDED");
  }
  SECTION("and is refused if that state is wrong too") { CHECK(refusal_of("review") == "WRONG_STATE"); }
}

TEST_CASE("Settle waits for what was pending when it began whoever carries it out") {
  const Desk box;
  const auto id = box.add();
  const auto busy = hold_the_lock(box);
  request(box, "run-isolated-now", id);
  box.ok({"process"});
  const Victim settle(box, {"settle"});
  REQUIRE(sys::wait_until([&] { return has(settle.output(), "Waiting for"); }, patience));
  CHECK(busy.finish() == 0);
  CHECK(settle.wait() == 0);
  CHECK(has(settle.output(), "\"settled\":true"));
  CHECK_FALSE(has(settle.output(), "\"state\":\"QUEUED\""));
}

TEST_CASE("Sixteen callers that each request a start and settle all find their task running") {
  const Desk box;
  if (GENERATE(false, true)) box.ok({"config", "set", "setup", "sleep 0.05"});
  std::map<std::string, std::future<sys::Finished>> callers;
  for (int count = 0; count < 16; ++count) callers[box.add()];
  for (auto& [id, caller] : callers) {
    caller = std::async(
        std::launch::async, sys::run,
        box.command({"sh", "-ec",
                     R"("$0" request-run-isolated-now --task $1 --event-key $1 >/dev/null; "$0" settle)",
                     CONTROL_ROOM_BINARY, id}));
  }
  for (auto& [id, caller] : callers) {
    const auto reply = parse_json(caller.get().out);
    CHECK(reply.at("settled") == true);
    for (const auto& task : reply.at("queue")) {
      if (task.at("taskId") == id) CHECK(task.at("state") == "RUNNING");
    }
  }
}

TEST_CASE("A conflict can be settled after a collection of garbage") {
  const Desk box;
  const auto id = box.work(true, "a.txt", "task\n");
  box.on_base("echo base > a.txt");
  box.ok({"sync", id});
  box.write(box.worktree(id) / "a.txt", "base\n=======\ntask\n");
  box.git({"gc", "-q", "--prune=now"});
  CHECK(code_of(box.returned(id)) == "UNRESOLVED_CONFLICTS");
  box.write(box.worktree(id) / "a.txt", "both\n");
  box.approve(id);
}

TEST_CASE("The subject survives a conflict") {
  const Desk box;
  const auto id = box.work(true, "a.txt", "task\n");
  box.on_base("echo base > a.txt");
  const bool at_review = GENERATE(true, false);
  if (at_review) box.review(id, {"-m", "Land " + id});
  box.refused(at_review ? Words{"approve", id} : approval(id));
  box.ok({"resume", id});
  box.write(box.worktree(id) / "a.txt", "both\n");
  CHECK(box.review(id).at("proposedCommitMessage") == "Land " + id);
  box.ok({"approve", id});
  CHECK(box.git({"log", "-1", "--format=%s"}) == "Land " + id);
}

TEST_CASE("An interrupted command leaves nothing in the temporary folder") {
  const Desk box;
  const auto id = box.work(true, "new.txt", "new\n");
  box.write(".git/info/attributes", "new.txt filter=slow\n");
  box.git({"config", "filter.slow.clean",
           R"(dirname "$GIT_INDEX_FILE" > "$HOME/scratch"; )" + std::string(pause_here) + "cat"});
  const Held held(box, {"diff", id});
  const fs::path scratch = sys::trim(box.read(box.home / "scratch"));
  REQUIRE(fs::exists(scratch));
  REQUIRE(held.kill(Blow::Group, GENERATE(SIGINT, SIGTERM, SIGHUP, SIGKILL)));
  CHECK(sys::wait_until([&] { return !fs::exists(scratch); }, patience));
}

}  // namespace control_room::test
