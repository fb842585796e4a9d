// However a task leaves, the tasks behind it go on.
#include "support/queue_steps.hpp"

namespace control_room::test {
namespace {

using namespace steps;

void request_approval(const Sandbox& box, const std::string& id, const std::string& subject) {
  request(box, "approve", id, {"--user-request-id", "u", "--commit-message", subject});
}

}  // namespace

TEST_CASE("The next task starts clean however the shared task leaves") {
  const Sandbox box;
  const auto first = box.start_shared();
  const auto next = enqueue_new(box);
  const std::string work = GENERATE(as<std::string>{}, "none", "uncommitted", "committed");
  const auto way_out =
      GENERATE(Words{"cancel"}, Words{"block", "--reason", "Needs a key"},
               Words{"approve", "-m", "Rewrite a"}, Words{"approve", "--pause", "-m", "Save"});
  CAPTURE(work, way_out);
  if (work == "uncommitted") box.write("a.txt", "first\n");
  if (work == "committed") box.commit("a.txt", "first\n");

  auto words = way_out;
  words.push_back(first);
  CHECK(box.ok(words).at("activation").at("task").at("taskId") == next);
  CHECK(current_branch(box) == "control-room/" + next);
  CHECK(box.changes().empty());
  check_lands(box, next);

  const bool approved = way_out.front() == "approve";
  const bool kept = way_out.front() == "block" || (!approved && work != "none");
  CHECK(branches(box) == (kept ? "control-room/" + first + "\nmain" : "main"));
  CHECK(fs::exists(box.worktree(first)) == kept);
  CHECK((box.on_main("a.txt") == "first\n") == (approved && work != "none"));
  if (kept && work != "none") CHECK(box.read(box.worktree(first) / "a.txt") == "first\n");
}

TEST_CASE("A shared task that conflicts gives the checkout to the next task and lands later") {
  const Sandbox box;
  const auto shared = box.start_shared();
  const auto rival = box.start_isolated();
  const auto next = enqueue_new(box);
  box.write("a.txt", "shared\n");
  box.write(box.worktree(rival) / "a.txt", "rival\n");
  box.ok({"approve", rival, "-m", "Get there first"});

  box.refused({"approve", shared, "-m", "Arrive late"});
  CHECK(box.state(shared) == "BLOCKED");
  REQUIRE(box.state(next) == "RUNNING");
  CHECK(box.read("a.txt") == "rival\n");
  CHECK(box.changes().empty());

  box.ok({"resume", shared});
  CHECK(has(box.read(box.worktree(shared) / "a.txt"), "<<<<<<<"));
  box.write(box.worktree(shared) / "a.txt", "both\n");
  box.ok({"approve", shared, "-m", "Combine both"});
  check_lands(box, next);
  CHECK(box.on_main("a.txt") == "both\n");
  CHECK(branches(box) == "main");
}

TEST_CASE("A task blocked or canceled amid its conflict markers does not hold up the queue") {
  const Sandbox box;
  const auto shared = box.start_shared();
  const auto rival = box.start_isolated();
  box.write("a.txt", "shared\n");
  box.write(box.worktree(rival) / "a.txt", "rival\n");
  box.ok({"approve", rival, "-m", "Get there first"});
  box.refused({"approve", shared, "-m", "Arrive late"});
  box.ok({"resume", shared});
  REQUIRE(has(box.read("a.txt"), "<<<<<<<"));
  const auto next = enqueue_new(box);

  box.ok(GENERATE(Words{"cancel", "T1"}, Words{"block", "T1", "--reason", "Too hard"}));
  REQUIRE(box.state(next) == "RUNNING");
  CHECK(box.read("a.txt") == "rival\n");
  CHECK(has(box.read(box.worktree(shared) / "a.txt"), "shared\n"));
}

TEST_CASE("Of three approvals the one that conflicts is blocked and the others land") {
  const Sandbox box;
  const Words ids{box.start_isolated(), box.start_isolated(), box.start_isolated()};
  box.write(box.worktree(ids[0]) / "a.txt", "first\n");
  box.write(box.worktree(ids[1]) / "a.txt", "second\n");
  box.write(box.worktree(ids[1]) / "b.txt", "second\n");
  box.write(box.worktree(ids[2]) / "c.txt", "third\n");
  for (const auto& id : ids) request_approval(box, id, "Land " + id);

  const auto completions = box.ok({"settle"}).at("completions");
  REQUIRE(completions.size() == 3);
  CHECK(completions[1].at("integrationConflict") == true);
  CHECK(completions[1].at("conflicts") == Json::array({"a.txt"}));
  const auto blocked = box.task(ids[1]);
  CHECK(blocked.at("state") == "BLOCKED");
  CHECK(blocked.at("blockedFromState") == "RUNNING");
  CHECK(has(text_at(blocked, "blockedReason"), "a.txt"));
  CHECK(box.git({"log", "--format=%s", "main"}) == "Land T0003\nLand T0001\nBegin");

  box.ok({"resume", ids[1]});
  CHECK(box.read(box.worktree(ids[1]) / "c.txt") == "third\n");
  box.write(box.worktree(ids[1]) / "a.txt", "first and second\n");
  box.ok({"approve", ids[1], "-m", "Join the two"});
  CHECK(box.git({"log", "--format=%s", "main"}) == "Join the two\nLand T0003\nLand T0001\nBegin");
  CHECK(box.on_main("a.txt") == "first and second\n");
  CHECK(box.on_main("b.txt") == "second\n");
  CHECK(branches(box) == "main");
}

TEST_CASE("A conflict that has no markers stays open until it is edited or resolved") {
  const auto [on_base, in_task] = GENERATE(table<std::string, std::string>({
      {"printf 'x\\0base' > a.txt", "printf 'x\\0task' > a.txt"},
      {"rm a.txt", "echo task > a.txt"},
      {"echo base > a.txt", "rm a.txt"},
      {"ln -sf b.txt a.txt", "ln -sf c.txt a.txt"},
  }));
  const bool by_editing = GENERATE(false, true);
  CAPTURE(on_base, in_task, by_editing);
  const Sandbox box;
  const auto id = box.start_isolated();
  box.shell(in_task, box.worktree(id));
  box.shell(on_base + "; git commit -qam 'Change the base'");
  const auto base = box.git({"rev-parse", "main"});

  CHECK(has(complaint(box.refused({"approve", id, "-m", "Try"})), "a.txt"));
  box.ok({"resume", id});
  box.ok({"sync", id});
  const auto refusal = complaint(box.refused({"approve", id, "-m", "Try again"}));
  CHECK(has(refusal, "a.txt"));
  CHECK(has(refusal, "resolve"));
  CHECK(box.git({"rev-parse", "main"}) == base);

  if (by_editing) {
    box.shell("rm -f a.txt; echo settled > a.txt", box.worktree(id));
  } else {
    box.ok({"resolve", "--task", id, "a.txt"});
  }
  const auto chosen = box.read(box.worktree(id) / "a.txt");
  box.ok({"approve", id, "-m", "Settle it"});
  CHECK(box.read("a.txt") == chosen);
  CHECK(box.changes().empty());
}

TEST_CASE("Canceling a dependency names the tasks that are left waiting") {
  const Sandbox box;
  const auto needed = box.start_shared();
  const Words waiting{box.add(), box.add()};
  for (const auto& id : waiting) {
    box.ok({"depend", id, "--on", needed});
    box.ok({"enqueue", id});
  }
  const auto unrelated = enqueue_new(box);

  SECTION("in JSON") { CHECK(box.ok({"cancel", needed}).at("result").at("waitingTasks") == Json(waiting)); }
  SECTION("in text") { CHECK(has(box.run({"cancel", needed}).out, "T0002, T0003")); }
  CHECK(has(box.run({"queue"}).out, "T0001 (canceled)"));
  for (const auto& id : waiting) CHECK(has(waiting_on(box, id), "T0001 (canceled)"));
  check_lands(box, unrelated);
  CHECK(box.ok({"settle"}).at("activation").at("reason") == "DEPENDENCIES_PENDING");

  box.ok({"depend", waiting[1], "--remove", needed});
  check_lands(box, waiting[1]);
  box.ok({"reopen", needed});
  box.ok({"run", needed});
  check_lands(box, needed);
  CHECK(box.state(waiting[0]) == "RUNNING");
}

TEST_CASE("A dependency that leaves ControlRoom also names the tasks left waiting") {
  const Sandbox box;
  box.ok({"join", "Needed"}, {.thread = "worker"});
  const auto waiting = box.add();
  box.ok({"depend", waiting, "--on", "T1"});
  CHECK(box.ok({"leave"}, {.thread = "worker"}).at("result").at("waitingTasks") == Json::array({waiting}));
}

TEST_CASE("Of two Run now requests in one settlement the second is rejected") {
  const Sandbox box;
  const auto second = box.add();
  const auto first = box.add();
  request(box, "run-now", first);
  request(box, "run-now", second);

  const auto settled = box.ok({"settle"});
  const auto& results = settled.at("processed").at("results");
  CHECK(results.at(0).at("action") == "RUN_NOW_ENQUEUED");
  CHECK(results.at(1).at("action") == "REJECTED");
  CHECK(has(text_at(results.at(1), "error"), first));
  CHECK(settled.at("activation").at("task").at("taskId") == first);
  CHECK(box.state(second) == "PLANNING");
}

TEST_CASE("A Run now that is withdrawn before settlement leaves the checkout to the next request") {
  const Sandbox box;
  const auto first = box.add();
  const auto second = box.add();
  box.ok({"request-run-now", "--task", first, "--event-key", "run"});
  request(box, "cancel", first, {"--user-request-id", "u"});
  request(box, "run-now", second);
  CHECK(box.ok({"settle"}).at("activation").at("task").at("taskId") == second);
  CHECK(branches(box) == "control-room/" + second + "\nmain");
}

TEST_CASE("Everything in a lost settlement reply can be fetched again") {
  const Sandbox box;
  for (const char* thread : {"one", "two", "three"}) box.ok({"join", thread}, {.thread = thread});
  request(box, "enqueue", "T0001");
  request(box, "run-isolated-now", "T0002");
  request(box, "enqueue", "T0003");
  const auto lost = box.ok({"settle"});

  const auto again = box.ok({"settle"});
  CHECK(again.at("pendingBriefs") == Json::array({"T0001", "T0002"}));
  CHECK(again.at("titleUpdates").empty());
  CHECK(box.ok({"brief", "T1"}) == lost.at("activation").at("executionBrief"));
  CHECK(box.ok({"brief"}, {.thread = "two"}) == lost.at("isolatedActivations").at(0).at("executionBrief"));
  CHECK(box.ok({"titles"}).at("titles") == lost.at("titleUpdates"));
  CHECK(box.ok({"request-enqueue", "--task", "T1", "--event-key", "enqueue-T0001"}).at("result") ==
        lost.at("processed").at("results").at(0));

  CHECK(box.ok({"ask"}, {.thread = "one"}).at("pendingBriefs") == Json::array({"T0002"}));
  CHECK(box.ok({"cancel", "T2"}).at("pendingBriefs").empty());
}

TEST_CASE("An approval whose output is closed lands once and can be repeated") {
  const Sandbox box;
  const auto id = box.start_shared();
  box.write("a.txt", "work\n");
  box.shell("'" CONTROL_ROOM_BINARY "' approve T1 -m 'Rewrite a' --event-key once >&- 2>&- <&- || true");
  CHECK(box.state(id) == "DONE");

  const auto repeated = box.ok({"approve", id, "-m", "Rewrite a", "--event-key", "once"});
  CHECK(repeated.at("task").at("committedCommit") == box.git({"rev-parse", "main"}));
  CHECK(box.git({"log", "--format=%s", "main"}) == "Rewrite a\nBegin");
  CHECK(box.ok({"doctor"}).at("healthy") == true);
}

}  // namespace control_room::test
