// Each way in which approved work reaches the base branch, and what canceling does instead.
#include "support/replies.hpp"

namespace control_room::test {
namespace {

// A running task, in either kind of workspace.
struct Work : Sandbox {
  bool isolated = GENERATE(false, true);
  std::string id = isolated ? start_isolated("Audit log") : start_shared("Audit log");
  fs::path folder = isolated ? worktree(id) : repo;

  Json approve(const Words& options = {"-m", "Renew a"}) const {
    return at(ok(Words{"approve", id} + options), "/completions/0");
  }

  // Lands a change by another task, so that the base moves.
  void land_other(const std::string& file, const std::string& text) const {
    const auto other = start_isolated();
    write(worktree(other) / file, text);
    ok({"approve", other, "-m", "Get there first"});
  }

  // Nothing is left but the base, checked out and clean, with this straight line of subjects.
  void check_released(const std::string& subjects) const {
    CAPTURE(isolated);
    CHECK(git({"log", "--format=%s", "main"}) == subjects);
    CHECK(git({"rev-list", "--merges", "main"}).empty());
    CHECK(git({"branch"}) == "* main");
    CHECK(changes().empty());
    CHECK_FALSE(fs::exists(worktree(id)));
    CHECK_FALSE(has(git({"worktree", "list"}), ".control-room"));
    CHECK(queue_order(*this).empty());
  }
};

}  // namespace

TEST_CASE_METHOD(Work, "Approving a clean workspace makes no commit") {
  const bool pause = GENERATE(false, true);
  check_members(approve(pause ? Words{"--pause"} : Words{}),
                {{"committed", false}, {"noUncommittedChanges", true}, {"branchDeleted", true}});
  CHECK(state(id) == (pause ? "PAUSED" : "DONE"));
  check_released("Begin");
}

TEST_CASE_METHOD(Work, "Uncommitted work lands as one commit of the user from review or from running") {
  write(folder / "a.txt", "new\n");
  write(folder / "src/run.sh", "#!/bin/sh\n");
  shell("chmod +x src/run.sh; git rm -q b.txt", folder);
  if (GENERATE(false, true)) ok({"review", id});

  const auto completion = approve();
  check_members(completion, {{"committed", true},
                             {"merged", true},
                             {"branchDeleted", true},
                             {"files", Json{"a.txt", "b.txt", "src/run.sh"}},
                             {"leftUncommitted", Json::array()}});
  check_members(completion.at("task"), {{"state", "DONE"}, {"committedCommit", git({"rev-parse", "main"})}});
  CHECK(git({"log", "-1", "--format=%an %ae %cn"}) == "Ada ada@example.invalid Ada");
  CHECK(git({"diff", "--name-status", "main^", "main"}) == "M\ta.txt\nD\tb.txt\nA\tsrc/run.sh");
  CHECK(git({"ls-tree", "main", "src/run.sh"}).starts_with("100755"));
  CHECK(read("a.txt") == "new\n");
  check_released("Renew a\nBegin");
}

TEST_CASE_METHOD(Work, "Approval takes the files as they are then and the subject proposed at review") {
  write(folder / "a.txt", "reviewed\n");
  ok({"review", id, "-m", "As proposed"});
  write(folder / "a.txt", "touched up\n");
  const bool overridden = GENERATE(false, true);
  approve(overridden ? Words{"-m", "As approved"} : Words{});
  CHECK(on_main("a.txt") == "touched up\n");
  check_released(overridden ? "As approved\nBegin" : "As proposed\nBegin");
}

TEST_CASE_METHOD(Work, "Work is not committed without a fitting subject") {
  write(folder / "a.txt", "new\n");
  for (const auto& options : {Words{}, Words{"-m", "Audit log"}, Words{"-m", "T0001 - Audit log"},
                              Words{"-m", "Two\nlines"}, Words{"-m", std::string(73, 'x')}}) {
    refused(Words{"approve", id} + options);
    CHECK(state(id) == "RUNNING");
    CHECK(changes(folder) == " M a.txt");
  }
  approve({"-m", std::string(72, 'x')});
  check_released(std::string(72, 'x') + "\nBegin");
}

TEST_CASE_METHOD(Sandbox, "Work that is on the base branch already is committed there") {
  const auto id = start_shared();
  git({"switch", "--quiet", "main"});
  write("a.txt", "new\n");
  check_members(at(ok({"approve", id, "-m", "Renew a"}), "/completions/0"),
                {{"committed", true}, {"merged", false}});
  CHECK(git({"log", "--format=%s", "main"}) == "Renew a\nBegin");
  CHECK(on_main("a.txt") == "new\n");
  CHECK(git({"branch"}) == "* main");
  CHECK(changes().empty());
}

TEST_CASE_METHOD(Work, "Commits made by hand land unchanged") {
  commit("b.txt", "by hand\n", folder);
  const auto by_hand = git({"rev-parse", "HEAD"}, folder);
  SECTION("alone") {
    check_members(approve(), {{"committed", false}, {"merged", true}});
    CHECK(git({"rev-parse", "main"}) == by_hand);
    check_released("Edit b.txt by hand\nBegin");
  }
  SECTION("under the uncommitted rest") {
    write(folder / "a.txt", "new\n");
    approve();
    CHECK(git({"rev-parse", "main^"}) == by_hand);
    check_released("Renew a\nEdit b.txt by hand\nBegin");
  }
}

TEST_CASE_METHOD(Work, "Work lands on top of a base that has moved") {
  write(folder / "a.txt", "one\n2\n3\n4\n5\n");
  const std::string file = GENERATE("a.txt", "b.txt");
  land_other(file, "1\n2\n3\n4\nfive\n");
  const auto moved = git({"rev-parse", "main"});
  CHECK(approve().at("files") == Json{"a.txt"});
  CHECK(git({"rev-parse", "main^"}) == moved);
  CHECK(on_main("a.txt").starts_with("one\n"));
  CHECK(on_main(file).ends_with("five\n"));
  check_released("Renew a\nGet there first\nBegin");
}

TEST_CASE_METHOD(Work, "A conflict blocks the task and keeps its work for rework") {
  write(folder / "a.txt", "ours\n");
  land_other("a.txt", "theirs\n");
  ok({"review", id});
  const auto reply = refused({"approve", id, "-m", "Renew a"});
  check_members(at(reply, "/completions/0"), {{"integrationConflict", true}, {"conflicts", Json{"a.txt"}}});
  check_members(task(id), {{"state", "BLOCKED"}, {"blockedFromState", "RUNNING"}});
  CHECK(ok({"status"}).at("commitTaskId").is_null());
  CHECK(on_main("a.txt") == "theirs\n");
  CHECK(read(folder / "a.txt") == "ours\n");

  ok({"resume", id});
  CHECK(has(read(folder / "a.txt"), "<<<<<<<"));
  write(folder / "a.txt", "both\n");
  approve({"-m", "Combine them"});
  CHECK(on_main("a.txt") == "both\n");
  check_released("Combine them\nGet there first\nBegin");
}

TEST_CASE_METHOD(Work, "Resolve accepts a conflict that has no markers") {
  fs::remove(folder / "a.txt");
  land_other("a.txt", "theirs\n");
  refused({"approve", id, "-m", "Drop a"});
  ok({"resume", id});
  fs::remove(folder / "a.txt");
  CHECK(action_of(ok({"resolve", "a.txt"}, {.folder = folder})) == "RESOLVED");
  approve({"-m", "Drop a"});
  CHECK(on_main("a.txt") == "<missing>");
  check_released("Drop a\nGet there first\nBegin");
}

TEST_CASE_METHOD(Work, "A checkpoint lands and the task later starts afresh from the latest base") {
  write(folder / "a.txt", "half\n");
  CHECK(at(approve({"--pause", "-m", "Begin a"}), "/task/state") == "PAUSED");
  check_released("Begin a\nBegin");
  commit("b.txt", "meanwhile\n");

  ok({"resume", id});
  CHECK(at(ok({"enqueue", id}), "/activation/task/baseCommit") == git({"rev-parse", "main"}));
  write("a.txt", "whole\n");
  approve({"-m", "Finish a"});
  check_released("Finish a\nEdit b.txt by hand\nBegin a\nBegin");
}

TEST_CASE_METHOD(Sandbox, "An isolated task comes and goes without touching a dirty shared one") {
  const auto shared = start_shared();
  shell("echo staged > a.txt; git add a.txt; echo unstaged > a.txt; echo new > new.txt");
  const auto look = [&] {
    return Words{read(".git/HEAD"),  git({"rev-parse", "HEAD"}),
                 read(".git/index"), read("a.txt"),
                 read("b.txt"),      read("new.txt")};
  };
  const auto before = look();
  const auto isolated = start_isolated();
  CHECK(read(worktree(isolated) / "a.txt") == on_main("a.txt"));
  write(worktree(isolated) / "b.txt", "isolated\n");
  ok({"approve", isolated, "-m", "Renew b"});
  CHECK(look() == before);
  CHECK(state(shared) == "RUNNING");

  ok({"approve", shared, "-m", "Renew a"});
  CHECK(Words{on_main("a.txt"), on_main("b.txt"), on_main("new.txt")} ==
        Words{"unstaged\n", "isolated\n", "new\n"});
}

TEST_CASE_METHOD(Sandbox, "Approvals that wait together land one by one in the order given") {
  const auto first = start_isolated();
  const auto second = start_isolated();
  for (const auto& id : {second, first}) {
    write(worktree(id) / (id + ".txt"), "new\n");
    ok({"request-approve", id, "--event-key", id, "--user-request-id", id, "-m", "Land " + id});
  }
  CHECK(ok({"settle"}).at("completions").size() == 2);
  CHECK(git({"log", "--format=%s", "main"}) == "Land T0001\nLand T0002\nBegin");
  CHECK(git({"diff", "--name-only", "main~2", "main"}) == "T0001.txt\nT0002.txt");
}

TEST_CASE_METHOD(Work, "Approval pushes nothing") {
  shell(
      "git clone -q --bare . ../remote; git remote add origin ../remote; git fetch -q; git branch -q -u "
      "origin/main main");
  const auto before = git({"ls-remote", "origin"});
  write(folder / "a.txt", "new\n");
  approve();
  CHECK(git({"ls-remote", "origin"}) == before);
}

TEST_CASE("The first approval in an unborn repository makes the root commit") {
  const Sandbox sandbox(Start::Unborn);
  sandbox.write("early.txt", "early\n");
  CHECK(sandbox.ok({"init"}).at("baseCommit").is_null());
  const auto id = sandbox.start_shared();
  const auto next = sandbox.add();
  CHECK(code_of(sandbox.refused({"run", next, "--isolated"})) == "CANNOT_START");
  sandbox.write("a.txt", "new\n");
  sandbox.ok({"review", id});
  CHECK(sandbox.git({"branch"}).empty());

  sandbox.ok({"approve", id, "-m", "Begin"});
  CHECK(sandbox.git({"log", "--format=%s", "main"}) == "Begin");
  CHECK(sandbox.git({"ls-tree", "--name-only", "main"}) == ".gitignore\nAGENTS.md\na.txt\nearly.txt");
  CHECK(sandbox.git({"branch"}) == "* main");
  CHECK(sandbox.changes().empty());
  sandbox.ok({"run", next, "--isolated"});
  CHECK(sandbox.read(sandbox.worktree(next) / "a.txt") == "new\n");
}

TEST_CASE_METHOD(Work, "Canceling an unchanged task removes its workspace") {
  const auto releases = ok({"cancel", id}).at("isolatedCancellations");
  if (isolated) check_members(releases.at(0), {{"taskId", id}, {"removed", true}});
  check_released("Begin");
}

TEST_CASE_METHOD(Work, "Canceling keeps the work and reopening takes it up again") {
  const bool committed = GENERATE(false, true);
  if (committed) {
    commit("a.txt", "kept\n", folder);
  } else {
    write(folder / "a.txt", "kept\n");
  }
  check_members(at(ok({"cancel", id}), "/isolatedCancellations/0"),
                {{"taskId", id},
                 {"preserved", true},
                 {"reason", committed ? "TASK_COMMITS_PRESENT" : "DIRTY_WORKSPACE"},
                 {"worktreePath", worktree(id).string()}});
  CHECK(ok({"settle"}).at("isolatedCancellations").empty());
  CHECK(read("a.txt") == "1\n2\n3\n4\n5\n");

  ok({"reopen", id});
  ok({GENERATE("run", "enqueue"), id});
  check_members(task(id), {{"state", "RUNNING"}, {"worktreePath", worktree(id).string()}});
  approve();
  CHECK(on_main("a.txt") == "kept\n");
  check_released(committed ? "Edit a.txt by hand\nBegin" : "Renew a\nBegin");
}

}  // namespace control_room::test
