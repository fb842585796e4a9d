// The user's own Git work can stand in a task's way. It is named, left alone, and holds up nothing else.
#include "support/queue_steps.hpp"

namespace control_room::test {
namespace {

using namespace steps;

struct Obstacle {
  std::string make;
  std::string named;
  std::string remove;
};

constexpr const char* diverge =
    "git switch -qc side; echo side > a.txt; git commit -qam Side; "
    "git switch -q main; echo main > a.txt; git commit -qam Main; ";

}  // namespace

TEST_CASE("A shared task waits for a checkout that the user is using and says why") {
  const auto obstacle = GENERATE(values<Obstacle>({
      {"git switch -qc mine; echo mine > b.txt", "mine", "git switch -q main"},
      {"git switch -q --detach", "detached", "git switch -q main"},
      {"git switch -qc mine; git worktree add -q ../other main", "mine",
       "git worktree remove ../other; git switch -q main"},
      {"! git merge side", "merge", "git merge --abort"},
      {"! git rebase side", "rebase", "git rebase --abort"},
      {"! git cherry-pick side", "cherry-pick", "git cherry-pick --abort"},
      {"! git revert --no-edit side", "revert", "git revert --abort"},
      {"git format-patch -1 --stdout side > ../patch; ! git am ../patch", "git am", "git am --abort"},
      {"git commit -q --allow-empty -m More; git bisect start main main~2", "bisect", "git bisect reset"},
      {"echo stashed > a.txt; git stash -q; echo later > a.txt; git commit -qam Later; ! git stash pop",
       "a.txt", "git reset -q --hard"},
  }));
  CAPTURE(obstacle.make);
  const Sandbox box;
  box.shell(diverge + obstacle.make);
  const auto before = git_state(box);
  const auto shared = box.add();

  const auto refusal = complaint(box.refused({"run", shared}));
  CAPTURE(refusal);
  CHECK(has(refusal, obstacle.named));
  CHECK(box.state(shared) == "PLANNING");
  box.ok({"enqueue", shared});
  CHECK(box.state(shared) == "QUEUED");
  CHECK(has(waiting_on(box, shared), obstacle.named));
  CHECK(git_state(box) == before);

  const auto isolated = box.start_isolated();
  box.shell(obstacle.remove);
  box.ok({"settle"});
  check_lands(box, shared);
  check_lands(box, isolated);
}

TEST_CASE("An isolated task lands while the primary checkout is on a branch of the user") {
  const Sandbox box;
  box.shell("git switch -qc mine; echo mine > a.txt; git commit -qam Mine; echo dirty > b.txt");
  const auto id = box.start_isolated();
  CHECK(box.read(box.worktree(id) / "a.txt") == box.on_main("a.txt"));
  check_lands(box, id);
  CHECK(box.git({"log", "--format=%s", "main"}) == "Add T0001.txt\nBegin");
  CHECK(current_branch(box) == "mine");
  CHECK(box.changes() == " M b.txt");
}

TEST_CASE("A shared task does not start on the branch of an isolated task that the user is trying out") {
  const Sandbox box;
  const auto isolated = box.start_isolated();
  box.commit("a.txt", "isolated\n", box.worktree(isolated));
  box.shell("git worktree remove .control-room/worktrees/T0001; git switch -q control-room/T0001");
  const auto before = git_state(box);
  const auto shared = enqueue_new(box);
  CHECK(has(waiting_on(box, shared), "control-room/T0001"));
  CHECK(git_state(box) == before);
}

TEST_CASE("The next task waits with the reason while the base is checked out elsewhere") {
  const Sandbox box;
  const auto first = box.start_shared();
  const auto next = enqueue_new(box);
  box.git({"worktree", "add", "-q", "../other", "main"});
  check_lands(box, first);
  CHECK(has(waiting_on(box, next), (box.root / "other").string()));

  box.git({"worktree", "remove", "../other"});
  box.ok({"settle"});
  check_lands(box, next);
  CHECK(branches(box) == "main");
}

TEST_CASE("A branch of someone else that has the name of a worker branch is never taken over") {
  const std::string branch =
      GENERATE(as<std::string>{}, "control-room/T0001", "control-room/T0001/notes", "control-room");
  const bool packed = GENERATE(false, true);
  CAPTURE(branch, packed);
  const Sandbox box;
  box.git({"branch", branch});
  if (packed) box.git({"pack-refs", "--all"});
  const auto id = box.add();
  const auto before = git_state(box);

  for (const auto& run : {Words{"run", id}, Words{"run", id, "--isolated"}}) {
    const auto reply = box.refused(run);
    CHECK(reply.at("result").at("action") == "REJECTED");
    CHECK(has(complaint(reply), branch));
    CHECK(box.state(id) == "PLANNING");
  }
  box.ok({"enqueue", id});
  CHECK(has(waiting_on(box, id), branch));
  box.ok({"cancel", id});
  CHECK(git_state(box) == before);

  box.ok({"reopen", id});
  box.ok({"enqueue", id});
  if (branch != "control-room") check_lands(box, enqueue_new(box));
  box.git({"branch", "-m", branch, "theirs"});
  box.ok({"settle"});
  check_lands(box, id);
  CHECK(branches(box) == "main\ntheirs");
}

TEST_CASE("A file where a worktree belongs is named and left alone") {
  const std::string file = GENERATE(as<std::string>{}, ".control-room/worktrees/T0001/mine.txt",
                                    ".control-room/worktrees/T0001", ".control-room");
  CAPTURE(file);
  const Sandbox box;
  box.write(file, "mine\n");
  const auto id = box.add();
  CHECK(has(complaint(box.refused({"run", id, "--isolated"})), ".control-room"));
  CHECK(box.state(id) == "PLANNING");
  CHECK(box.read(file) == "mine\n");
  CHECK(branches(box) == "main");

  fs::remove_all(box.repo / ".control-room");
  box.ok({"run", id, "--isolated"});
  check_lands(box, id);
}

TEST_CASE("Isolation is refused until the base has a commit") {
  const Sandbox box(Start::Unborn);
  box.ok({"init"});
  const auto id = box.add();
  const auto before = git_state(box);
  CHECK(has(complaint(box.refused({"run", id, "--isolated"})), "no commit"));
  CHECK(box.state(id) == "PLANNING");
  CHECK(git_state(box) == before);

  check_lands(box, box.start_shared());
  box.ok({"run", id, "--isolated"});
  check_lands(box, id);
}

TEST_CASE("A task whose worktree was deleted can be canceled or given a new one") {
  const std::string deletion =
      GENERATE(as<std::string>{}, "rm -rf .control-room/worktrees/T0001", "git clean -qxdff",
               "git worktree remove --force .control-room/worktrees/T0001",
               "rm -rf .control-room; git worktree prune; git branch -D control-room/T0001");
  CAPTURE(deletion);
  const Sandbox box;
  const auto id = box.start_isolated();
  box.shell(deletion);

  CHECK(box.task(id).at("workspaceMissing") == true);
  CHECK(has(box.run({"status"}).out, "Missing worktree"));
  CHECK(has(box.run({"status", id}).out, "missing"));
  CHECK(has(box.run({"queue"}).out, "missing"));
  CHECK(has(complaint(box.refused({"approve", id, "-m", "Land nothing"})), "missing"));
  CHECK(box.state(id) == "RUNNING");

  SECTION("cancel") { box.ok({"cancel", id}); }
  SECTION("sync") {
    box.ok({"sync", id});
    check_lands(box, id);
  }
  SECTION("run again") {
    box.ok({"run", id, "--isolated"});
    check_lands(box, id);
  }
  CHECK(branches(box) == "main");
  CHECK_FALSE(has(box.git({"worktree", "list"}), id));
}

TEST_CASE("The commits of a deleted worktree come back with its new one") {
  const Sandbox box;
  const auto id = box.start_isolated();
  box.commit("a.txt", "committed\n", box.worktree(id));
  const auto interruption =
      GENERATE(Words{}, Words{"cancel", "T1"}, Words{"block", "T1", "--reason", "Later"});
  CAPTURE(interruption);
  if (!interruption.empty()) box.ok(interruption);
  fs::remove_all(box.worktree(id));

  if (box.state(id) == "CANCELED") box.ok({"reopen", id});
  if (box.state(id) == "BLOCKED") box.ok({"resume", id});
  box.ok({"run", id, "--isolated"});
  check_lands(box, id);
  CHECK(box.on_main("a.txt") == "committed\n");
}

TEST_CASE("A shared task whose branch the user deleted can still be canceled") {
  const Sandbox box;
  const auto id = box.start_shared();
  const auto next = enqueue_new(box);
  box.shell(GENERATE(as<std::string>{}, "git switch -q main; git branch -D control-room/T0001",
                     "git branch -m renamed; git switch -q main"));
  box.ok({"cancel", id});
  check_lands(box, next);
}

TEST_CASE("A lock of another program on the worker branch delays only its deletion") {
  const Sandbox box;
  const auto id = box.start_shared();
  const std::string lock = ".git/refs/heads/control-room/T0001.lock";
  box.write("a.txt", "work\n");
  box.write(lock, "");
  CHECK(has(to_text(box.ok({"approve", id, "-m", "Rewrite a"}).at("warnings")), lock));
  CHECK(box.on_main("a.txt") == "work\n");
  REQUIRE(fs::remove(box.repo / lock));
  box.ok({"settle"});
  CHECK(branches(box) == "main");
  CHECK(box.changes().empty());
}

TEST_CASE("A lock of another program returns the approval and is never deleted") {
  const auto [isolated, lock] = GENERATE(table<bool, std::string>({
      {false, ".git/index.lock"},
      {true, ".git/index.lock"},
      {true, ".git/worktrees/control-room-T0001/index.lock"},
      {true, ".git/refs/heads/main.lock"},

  }));
  CAPTURE(isolated, lock);
  const Sandbox box;
  const auto id = isolated ? box.start_isolated() : box.start_shared();
  const auto file = (isolated ? box.worktree(id) : box.repo) / "a.txt";
  box.write(file, "work\n");
  box.ok({"review", id});
  REQUIRE(fs::exists((box.repo / lock).parent_path()));
  box.write(lock, "");
  const auto before = git_state(box);

  CHECK(has(complaint(box.refused({"approve", id, "-m", "Rewrite a"})), lock));
  box.ok({"settle"});
  CHECK(box.state(id) == "REVIEW");
  CHECK(git_state(box) == before);
  CHECK(box.read(file) == "work\n");
  REQUIRE(fs::remove(box.repo / lock));

  box.ok({"approve", id, "-m", "Rewrite a"});
  CHECK(box.git({"log", "--format=%s", "main"}) == "Rewrite a\nBegin");
  CHECK(box.read("a.txt") == "work\n");
  CHECK(box.changes().empty());
}

TEST_CASE("Cancel does not remove a worktree whose index another program holds") {
  const Sandbox box;
  const auto id = box.start_isolated();
  const auto lock = box.git({"rev-parse", "--absolute-git-dir"}, box.worktree(id)) + "/index.lock";
  box.write(lock, "theirs");
  box.ok({"cancel", id});
  CHECK(box.read(lock) == "theirs");
}

TEST_CASE("A handover that meets a lock of another program is finished once the lock is gone") {
  const std::string lock = GENERATE(as<std::string>{}, ".git/index.lock", ".git/HEAD.lock");
  const auto way_out = GENERATE(Words{"cancel", "T1"}, Words{"block", "T1", "--reason", "Later"});
  CAPTURE(lock, way_out);
  const Sandbox box;
  const auto first = box.start_shared();
  const auto next = enqueue_new(box);
  box.write("a.txt", "work\n");
  box.write(lock, "");

  box.ok(way_out);
  CHECK(box.state(next) == "QUEUED");
  const auto reason = waiting_on(box, next);
  CAPTURE(reason);
  CHECK(has(reason, lock));
  REQUIRE(fs::remove(box.repo / lock));

  box.ok({"settle"});
  CHECK(box.changes().empty());
  check_lands(box, next);
  CHECK(box.read(box.worktree(first) / "a.txt") == "work\n");
}

}  // namespace control_room::test
