// `init` ties a project back to a repository, a base branch or a console that has changed.
#include "support/queue_steps.hpp"

namespace control_room::test {

using namespace steps;

TEST_CASE("A moved repository is relinked with its history and its live worktrees") {
  const Sandbox box;
  check_lands(box, box.start_shared());
  const auto shared = box.start_shared();
  const auto isolated = box.start_isolated();
  const auto lost = box.start_isolated();
  const auto queued = enqueue_new(box);
  box.write("a.txt", "shared\n");
  box.write(box.worktree(isolated) / "b.txt", "isolated\n");
  fs::remove_all(box.worktree(lost));
  const auto history = box.ok({"log"});

  const From moved{.folder = box.root / "new home é"};
  fs::rename(box.repo, moved.folder);
  SECTION("with nothing at the old path") {}
  SECTION("with a link at the old path") { fs::create_directory_symlink(moved.folder, box.repo); }
  SECTION("with a fresh clone at the old path") {
    box.git({"clone", "-q", ".", box.repo.string()}, moved.folder);
  }
  for (const char* command : {"doctor", "queue", "settle"}) {
    const auto refusal = complaint(box.refused({command}, moved));
    CHECK(has(refusal, "moved here from " + box.repo.string()));
    CHECK(has(refusal, "control-room init"));
  }

  const auto relinked = box.ok({"init"}, moved);
  CHECK(relinked.at("created") == false);
  CHECK(relinked.at("baseBranch") == "main");
  CHECK(box.ok({"log"}, moved) == history);
  CHECK(has(box.git({"worktree", "list"}, moved.folder), (moved.folder / ".control-room").string()));
  box.ok({"sync", lost}, moved);
  for (const auto& id : {isolated, lost, shared, queued}) check_lands(box, id, moved);
  CHECK(box.read(moved.folder / "a.txt") == "shared\n");
  CHECK(box.read(moved.folder / "b.txt") == "isolated\n");
  CHECK(box.git({"branch"}, moved.folder) == "* main");
  CHECK_FALSE(has(box.git({"worktree", "list"}, moved.folder), "T000"));
  CHECK(box.ok({"doctor"}, moved).at("healthy") == true);
}

TEST_CASE("The status of a moved repository says that it was moved") {
  const Sandbox box;
  const From moved{.folder = box.root / "moved"};
  fs::rename(box.repo, moved.folder);
  const auto finished = box.run({"status"}, moved);
  CHECK(has(finished.out + finished.err, box.repo.string()));
}

TEST_CASE("A repository can be moved there and back and relinked from inside a worktree") {
  const Sandbox box;
  const auto id = box.start_isolated();
  const auto elsewhere = box.root / "elsewhere";
  fs::rename(box.repo, elsewhere);
  box.ok({"init"}, {.folder = elsewhere / ".control-room/worktrees" / id});
  fs::rename(elsewhere, box.repo);
  CHECK(box.ok({"init"}).at("created") == false);
  check_lands(box, id);
}

TEST_CASE("A copy of a repository becomes a project of its own and never touches the original") {
  const Sandbox box;
  const auto id = box.start_isolated();
  box.write(box.worktree(id) / "a.txt", "original\n");
  box.shell("cp -R . ../copy");
  const From copy{.folder = box.root / "copy"};
  const auto before = git_state(box);

  CHECK(box.ok({"init"}, copy).at("created") == true);
  CHECK(box.ok({"queue"}, copy).at("queue").empty());
  const auto own = text_at(box.ok({"add", "In the copy"}, copy).at("task"), "taskId");
  box.ok({"run", own, "--isolated"}, copy);
  check_lands(box, own, copy);
  box.ok({"clean", "--delete"}, copy);

  CHECK(git_state(box) == before);
  check_lands(box, id);
  CHECK(box.on_main("a.txt") == "original\n");
}

TEST_CASE("A renamed base branch is explained and relinked while tasks are at work") {
  const Sandbox box;
  const auto isolated = box.start_isolated();
  const auto shared = GENERATE(false, true) ? box.start_shared() : box.add();
  box.write(box.worktree(isolated) / "a.txt", "work\n");
  box.git({"branch", "-m", "main", "trunk"});

  for (const auto& words : {Words{"doctor"}, Words{"approve", isolated, "-m", "Rewrite a"}})
    CHECK(has(complaint(box.refused(words)), "init --base-branch"));
  CHECK_FALSE(has(branches(box), "main"));
  CHECK(has(complaint(box.refused({"init", "--base-branch", "trunc"})), "trunc"));

  CHECK(box.ok({"init", "--base-branch", "trunk"}).at("baseBranch") == "trunk");
  box.ok({"run", shared});
  for (const auto& id : {isolated, shared}) check_lands(box, id, {}, "trunk");
  CHECK(box.read("a.txt") == "work\n");
  CHECK(branches(box) == "trunk");
  CHECK(box.ok({"doctor"}).at("healthy") == true);
}

TEST_CASE("A plain init does not report success for a base branch that is gone") {
  const Sandbox box;
  box.git({"branch", "-m", "main", "trunk"});
  const auto finished = box.run({"init"});
  CAPTURE(finished.out, finished.err);
  CHECK(
      (has(finished.out + finished.err, "--base-branch") || box.ok({"status"}).at("baseBranch") == "trunk"));
}

TEST_CASE("A task canceled while the base branch is missing lets go after the relink") {
  const Sandbox box;
  const auto id = box.start_shared();
  const auto next = enqueue_new(box);
  box.write("a.txt", "work\n");
  box.git({"branch", "-m", "main", "trunk"});
  box.ok({"cancel", id});
  CHECK(has(waiting_on(box, next), "--base-branch"));

  box.ok({"init", "--base-branch", "trunk"});
  box.ok({"settle"});
  check_lands(box, next, {}, "trunk");
  CHECK(box.read(box.worktree(id) / "a.txt") == "work\n");
}

TEST_CASE("The base branch cannot be swapped for another under a running task") {
  const Sandbox box;
  box.git({"branch", "release"});
  const auto id = box.start_isolated();
  CHECK(has(complaint(box.refused({"init", "--base-branch", "release"})), id));
  check_lands(box, id);

  box.ok({"init", "--base-branch", "release"});
  const auto later = box.start_isolated();
  check_lands(box, later, {}, "release");
  CHECK(box.on_main(later + ".txt") == "<missing>");
}

TEST_CASE("A new console takes the place of the old one with the history intact") {
  const Sandbox box;
  box.ok({"init", "--control-room-thread", "old"});
  box.ok({"join", "A task"}, {.thread = "worker"});
  const auto history = box.ok({"log"});
  CHECK(has(box.run({"doctor"}).out, "init --control-room-thread"));
  CHECK(has(complaint(box.refused({"init", "--control-room-thread", "worker"})), "T0001"));
  CHECK(box.ok({"init"}).at("controlRoomThreadId") == "old");

  CHECK(box.ok({"init", "--control-room-thread", "new"}).at("created") == false);
  CHECK(box.ok({"status"}, {.thread = "new"}).at("role") == "CONTROL_ROOM");
  CHECK(box.ok({"status"}, {.thread = "old"}).at("role") == "UNREGISTERED");
  CHECK(box.ok({"log"}) == history);
}

}  // namespace control_room::test
