#include "support/night.hpp"
#include "support/victim.hpp"

namespace control_room::test {
namespace {

struct Landed : Night {
  Landed() {
    work_ahead();
    ok({"approve", "--all", "--yes"});
  }

  std::string first = queue("one", {}, logs("one"));
  std::string second = queue("two", {}, logs("two"));
};

}  // namespace

TEST_CASE_METHOD(Landed, "An undo is a checked commit and returns the task to review with its work") {
  set_check();
  if (GENERATE(true, false)) set_script("setup", "true");
  const auto landed = git({"rev-parse", "main~1"});
  const auto reply = ok({"undo", first});
  CHECK(reply.at("completions").at(0).at("undoneCommit") == landed);
  CHECK(git({"log", "-1", "--format=%B"}) == "Revert \"Add one\"\n\nThis reverts commit " + landed + ".\n");
  CHECK(note("checked") == git({"rev-parse", "main^{tree}"}) + "\n");
  CHECK(read("CHANGELOG") == "Changes\ntwo\n");
  CHECK(changes() == "");

  CHECK(need(first).at("text") == "Made one");
  CHECK(task(first).at("queuedPosition").is_null());
  CHECK(changed_files(first) == Json{"CHANGELOG", "one.txt"});
  CHECK(error_code(refused({"undo", first})) == "WRONG_STATE");
  ok({"approve", first});
  CHECK(on_main("CHANGELOG") == "Changes\none\ntwo\n");
  CHECK(subjects().back() == "Add one");
  CHECK(ok({"status", first}).at("landings").at(1).at("isUndo") == true);
}

TEST_CASE_METHOD(Landed, "An undo that fails or conflicts or is interrupted changes nothing") {
  const auto tip = [&] { return git({"rev-parse", "main"}); };
  auto before = tip();
  set_check("test -e two.txt");
  CHECK(error_code(refused({"undo", second})) == "CHECK_FAILED");

  set_check("hold check");
  const Victim undo(*this, {"undo", second});
  await_note("check");
  CHECK(error_code(refused({"reopen", second})) == "WRONG_STATE");
  CHECK(undo.kill(Blow::Group, SIGINT));
  CHECK(has(undo.output(), "The undo of T0002 is withdrawn"));
  ok({"settle"});
  CHECK(tip() == before);

  commit("two.txt", "edited since\n");
  before = tip();
  CHECK(error_code(refused({"undo", second})) == "CANNOT_UNDO");
  CHECK(tip() == before);
  CHECK(state(second) == "DONE");
}

TEST_CASE_METHOD(Landed, "Only the user can undo") {
  CHECK(error_code(refused({"undo", first}, {.thread = "another"})) == "NOT_PERMITTED");
  enqueue("rogue", "cr undo T1 --json >\"$NOTES/reply\"; true");
  work();
  CHECK(has(note("reply"), "NOT_PERMITTED"));
  CHECK(state(first) == "DONE");
}

TEST_CASE_METHOD(Landed, "The dependents of an undone task are told and wait for it again") {
  const auto begun = queue("begun", {second});
  work();
  const auto waiting = queue("waiting", {second});
  CHECK(has(run({"undo", second}).out, "Waiting for it again"));
  CHECK(has(run({"log", begun}).out, "dependency undone"));
  ok({"approve", begun});
  work();
  CHECK(state(begun) == "APPROVED");
  CHECK(state(waiting) == "QUEUED");
  ok({"approve", second});
  CHECK(state(begun) == "DONE");
}

TEST_CASE_METHOD(Landed, "Doctor notices a landing that was reset away and undo brings its work back") {
  const auto faults = [&] { return has(run({"doctor"}).out, "no longer has what it landed"); };
  git({"rebase", "-q", "--onto", git({"commit-tree", "main~2^{tree}", "-p", "main~2", "-m", "Upstream"}),
       "main~2"});
  commit("two.txt", "edited since\n");
  CHECK(!faults());
  git({"reset", "-q", "--hard", "main~2"});
  CHECK(faults());

  const auto before = git({"rev-parse", "main"});
  ok({"undo", second});
  CHECK(git({"rev-parse", "main"}) == before);
  CHECK(!faults());
  ok({"approve", second});
  CHECK(on_main("CHANGELOG") == "Changes\none\ntwo\n");
}

TEST_CASE_METHOD(Night, "An undone task keeps the edits that were made after its approval") {
  const auto id = start_isolated();
  write(worktree(id) / "a.txt", "approved\n");
  set_check("echo later >'" + worktree(id).string() + "/later.txt'");
  ok({"approve", id, "-m", "Edit a"});
  ok({"config", "unset", "check.test"});
  commit("b.txt", "theirs\n");
  ok({"undo", id});
  CHECK(on_main("a.txt") == "1\n2\n3\n4\n5\n");
  CHECK(changed_files(id) == Json{"a.txt", "later.txt"});
}

TEST_CASE("An undo that is killed at any step is finished once by the next settlement") {
  bool was_killed = true;
  for (int step = 1; was_killed; ++step) {
    CAPTURE(step);
    const Night night;
    const auto id = night.start_shared();
    night.write("a.txt", "edited\n");
    night.ok({"approve", id, "-m", "Edit a"});
    const auto command = night.command({CONTROL_ROOM_FAULTY_BINARY, "undo", id, "--event-key", "once"},
                                       {.environment = {{"CONTROL_ROOM_KILL_AT", std::to_string(step)}}});

    was_killed = sys::run(command).status != 0;
    night.ok({"settle"});
    if (night.state(id) == "DONE") night.ok({"undo", id, "--event-key", "once"});
    CHECK(night.subjects() == Words{"Edit a", "Revert \"Edit a\""});
    CHECK(night.changes() == "");
    CHECK(night.read(night.worktree(id) / "a.txt") == "edited\n");
    CHECK((was_killed || step > 3));
  }
}

}  // namespace control_room::test
