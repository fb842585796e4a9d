// Tasks that start on top of others that are still in review.
#include "support/night.hpp"

namespace control_room::test {

TEST_CASE_METHOD(Night, "Without --ahead a dependent waits and the runner says what the flag would start") {
  const auto first = queue("one");
  const auto second = queue("two", {first});
  const auto events = work();
  CHECK(state(second) == "QUEUED");
  CHECK(events.back().at("text") == "With --ahead, T0002 would start now, on top of work that is in review.");
}

TEST_CASE_METHOD(Night, "A diamond runs in one night and each task shows only its own change") {
  const auto root_task = queue("root");
  const auto left = queue("left", {root_task}, "test -e root.txt || exit 1");
  const auto right = queue("right", {root_task});
  const auto top = queue("top", {left, right}, "test -e root.txt -a -e left.txt -a -e right.txt || exit 1");
  work_ahead("2");

  CHECK(changed_files(top) == Json{"top.txt"});
  CHECK(task(top).at("standsOn") == Json{left, right});
  CHECK(has(prompt(top, 1), "T0002 left: Made left"));
  CHECK(has(run({"inbox"}).out, "Subject: Add top\n  1 file, +0 -0; stands on T0002, T0003\n"));
  CHECK(ok({"overlaps"}).at("overlaps").empty());

  CHECK(run({"approve", top}).out == "T0004 is approved, and lands after T0002, T0003.\n");
  CHECK(task(top).at("waitingOn") == "lands after T0002 (review), T0003 (review)");
  ok({"approve", right, left});
  CHECK(subjects().empty());
  CHECK(run({"doctor"}).out.find("not finished") == std::string::npos);
  ok({"approve", root_task});
  CHECK(subjects() == Words{"Add root", "Add right", "Add left", "Add top"});
  CHECK(git({"show", "--format=", "--name-only", "main"}) == "top.txt");
  CHECK(git({"for-each-ref", "refs/control-room", "refs/heads/control-room"}) == "");
}

TEST_CASE_METHOD(Night, "A dependent is carried over a rework with no turn of its agent") {
  const auto first = queue("one");
  const auto second = queue("two", {first});
  const auto third = queue("three", {second});
  work_ahead();
  ok({"approve", third});
  write(root / "notes/one", "reworked\n");
  ok({"rework", first, "--summary", "Again"});
  work_ahead();

  CHECK(turns(second) == 1);
  CHECK(read(worktree(second) / "one.txt") == "reworked\n");
  CHECK(ok({"status", second}).at("reviewPacket").at("tree") == ok({"diff", second}).at("tree"));
  CHECK(changed_files(second) == Json{"two.txt"});
  ok({"approve", "--all", "--yes"});
  CHECK(subjects() == Words{"Add one", "Add two", "Add three"});
  CHECK(on_main("one.txt") == "reworked\n");
}

TEST_CASE_METHOD(Night,
                 "A canceled dependency holds a task back until it is removed and then leaves no trace") {
  const auto first = queue("one");
  const auto second = queue("two", {first});
  work_ahead();
  ok({"approve", second});
  CHECK(has(run({"cancel", first}).out, "depend TASK --remove T0001"));

  CHECK(state(second) == "REVIEW");
  CHECK(need(second).at("problem") == "T0002 stands on T0001, which is canceled.");
  CHECK(error_code(refused({"approve", second})) == "DEPENDENCY_CANCELED");
  CHECK(error_code(refused({"sync", second})) == "DEPENDENCY_CANCELED");
  ok({"depend", second, "--remove", first});
  if (GENERATE(true, false)) {
    work();
    CHECK(read(worktree(second) / "one.txt") == "<missing>");
  }
  ok({"approve", second});
  CHECK(on_main("two.txt") == "");
  CHECK(on_main("one.txt") == "<missing>");
}

TEST_CASE_METHOD(Night, "An agent's own merge or rebase does not make the work below its own") {
  const std::string how = GENERATE("git rebase -q main", "git merge -q --no-edit main", "git reset -q main");
  const auto first = queue("one");
  const auto second =
      queue("two", {first},
            "git add -A; git commit -qm Mine; git -C ../../.. commit -q --allow-empty -m Moved; " + how);
  work_ahead();
  REQUIRE(state(second) == "REVIEW");
  CHECK(changed_files(second) == Json{"two.txt"});
  ok({"cancel", first});
  ok({"depend", second, "--remove", first});
  ok({"approve", second});
  CHECK(on_main("one.txt") == "<missing>");
}

TEST_CASE_METHOD(Night, "A task can stand on a person's review in the shared checkout") {
  const auto first = start_shared();
  write("a.txt", "by hand\n");
  ok({"review", first, "-m", "Edit by hand"});
  const auto second = queue("two", {first}, "cp a.txt seen.txt");
  work_ahead();
  ok({"approve", "--all", "--yes"});
  CHECK(subjects() == Words{"Edit by hand", "Add two"});
  CHECK(on_main("seen.txt") == "by hand\n");
  CHECK(changes() == "");
}

TEST_CASE_METHOD(Night, "A dependent's lost worktree comes back on the same stack") {
  const auto second = queue("two", {queue("one")});
  work_ahead();
  fs::remove_all(worktree(second));
  ok({"sync", second});
  CHECK(read(worktree(second) / "one.txt") == "");
  CHECK(changed_files(second) == Json{"two.txt"});
}

TEST_CASE_METHOD(Night, "An early approval lands after a dependency that lands and pauses") {
  const auto first = queue("one");
  const auto second = queue("two", {first});
  work_ahead();
  ok({"approve", second});
  ok({"approve", first, "--pause"});
  CHECK(subjects() == Words{"Add one", "Add two"});
}

TEST_CASE_METHOD(Night, "A task does not land after its dependency has been reset away") {
  const auto first = queue("one");
  const auto second = queue("two", {first});
  work_ahead();
  ok({"approve", first});
  git({"reset", "-q", "--hard", "HEAD~"});
  CHECK(error_code(refused({"approve", second})) == "DEPENDENCIES_PENDING");
  ok({"undo", first});
  ok({"approve", second, first});
  CHECK(subjects() == Words{"Add one", "Add two"});
}

}  // namespace control_room::test
