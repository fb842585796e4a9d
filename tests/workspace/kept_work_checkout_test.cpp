// Landing updates whichever checkout has the base, around whatever the user has there.
#include "support/commit_workbench.hpp"

namespace control_room::test {
namespace {

struct Obstacle {
  std::string task;
  std::string user;
  std::string path;
};

fs::path check_out_base(const Workbench& box, bool in_primary) {
  if (in_primary) return box.repo;
  auto folder = box.root / "elsewhere";
  if (box.branch() == "main") box.git({"switch", "--quiet", "-c", "mine"});
  box.git({"worktree", "add", "--quiet", folder.string(), "main"});
  return folder;
}

std::string uncommitted(const Workbench& box, const fs::path& folder) {
  return box.shell(
      "git status --porcelain -uall --ignored | grep -v control-room/ || true\n"
      "git diff; git diff --cached; git ls-files -v | grep -v ^H || true; git stash list",
      folder);
}

}  // namespace

TEST_CASE("The checkout of the base gets the new files and keeps its edits and staging") {
  const bool in_primary = GENERATE(true, false);
  const auto place = in_primary ? Place::Isolated : GENERATE(Place::Shared, Place::Isolated);
  CAPTURE(in_primary, describe(place));
  Workbench box;
  box.shell("for name in d e f g h i; do seq 5 > $name.txt; done; echo .env >> .gitignore" + commit_all);
  box.start(place);
  box.work("echo work > a.txt; mkdir sub; echo new > sub/new.txt; rm b.txt");
  const auto checkout = check_out_base(box, in_primary);
  box.shell(R"sh(
    echo stashed > c.txt; git stash -q
    echo staged > c.txt; git add c.txt; echo unstaged >> c.txt
    rm d.txt; git mv e.txt renamed.txt; git rm -q --cached f.txt; chmod +x g.txt
    git update-index --assume-unchanged h.txt; git update-index --skip-worktree i.txt
    echo hidden | tee h.txt i.txt
    mkdir sub; echo untracked > sub/mine.txt; echo ignored > .env
    echo intended > intended.txt; git add -N intended.txt
  )sh",
            checkout);
  const auto before = uncommitted(box, checkout);

  box.land();
  CHECK(box.files_since("main^") == "M\ta.txt\nD\tb.txt\nA\tsub/new.txt");
  CHECK(box.read(checkout / "a.txt") == "work\n");
  CHECK(box.read(checkout / "b.txt") == "<missing>");
  CHECK(box.read(checkout / "sub/new.txt") == "new\n");
  CHECK(box.read(checkout / "h.txt") + box.read(checkout / "i.txt") == "hidden\nhidden\n");
  CHECK(uncommitted(box, checkout) == before);
}

TEST_CASE("An approval returns when a file of the user is in the way") {
  const bool in_primary = GENERATE(true, false);
  const std::string edit = "echo task > a.txt";
  const auto obstacle = GENERATE_COPY(values<Obstacle>({
      {edit, "echo mine >> a.txt", "a.txt"},
      {edit, "echo mine > a.txt; git add a.txt; git show HEAD:a.txt > a.txt", "a.txt"},
      {edit, "git rm -q a.txt", "a.txt"},
      {edit, "chmod +x a.txt", "a.txt"},
      {edit, "git update-index --assume-unchanged a.txt; echo mine > a.txt", "a.txt"},
      {edit, "git update-index --skip-worktree a.txt; echo mine > a.txt", "a.txt"},
      {edit, "rm a.txt; mkdir a.txt; echo mine > a.txt/inner", "a.txt"},
      {"rm a.txt", "echo mine > a.txt", "a.txt"},
      {"echo task > new.txt", "echo mine > new.txt", "new.txt"},
      {"echo task > new.txt", "ln -s nowhere new.txt", "new.txt"},
      {"echo task > new.txt", "echo mine > new.txt; git add -N new.txt", "new.txt"},
      {"echo task > .env; git add -f .env", "echo mine > .env", ".env"},
      {"rm -r dir; echo task > dir", "echo mine > dir/.env", "dir"},
      {"mkdir new; echo task > new/x", "echo mine > new", "new"},
      {"mkdir new; echo task > new/x", "mkdir mine; ln -s mine new", "new"},
      {"mkdir new; echo task > new/x", "echo mine > new; git add new; rm new", "new"},
      {"echo task > new", "git init -q new", "new"},
  }));
  INFO((in_primary ? "primary: " : "elsewhere: ") << obstacle.task << " against " << obstacle.user);
  Workbench box;
  box.shell("echo .env >> .gitignore; mkdir dir; echo x > dir/x" + commit_all);
  box.start(Place::Isolated);
  box.work("echo task > c.txt; " + obstacle.task);
  const auto checkout = check_out_base(box, in_primary);
  box.shell(obstacle.user, checkout);
  const auto before = box.files_in(checkout) + uncommitted(box, checkout);

  CHECK(has(box.returned(), obstacle.path));
  CHECK(box.files_in(checkout) + uncommitted(box, checkout) == before);
}

TEST_CASE("An approval returns while the base itself is being rewritten") {
  const bool in_primary = GENERATE(true, false);
  const std::string operation =
      GENERATE("git rebase --exec false HEAD^ || true", "git revert --no-commit HEAD");
  CAPTURE(in_primary, operation);
  Workbench box;
  box.commit("b.txt", "base\n");
  box.start(Place::Isolated);
  box.work("echo work > a.txt");
  const auto checkout = check_out_base(box, in_primary);
  box.shell(operation, checkout);
  CHECK(has(box.returned(), "in progress"));
  box.shell("git rebase --abort || git revert --abort", checkout);
  box.land();
  CHECK(box.read(checkout / "a.txt") == "work\n");
}

TEST_CASE("A worktree whose link to the repository is broken is refused") {
  const std::string damage =
      GENERATE("rm .git", "echo garbage > .git", "echo \"gitdir: $PWD/../../../.git\" > .git",
               "cp ../T0001/.git .git", "rm .git; git init -q", "rm .git; ln -s ../../../.git .git");
  INFO(damage);
  Workbench box;
  const auto neighbour = box.worktree(box.start_isolated("Neighbour"));
  box.start(Place::Isolated);
  const auto worktree = box.workspace();
  box.work("echo work > a.txt; " + damage);
  box.on_base("echo base > c.txt" + commit_all + "echo mine > b.txt");
  const auto others = [&] {
    return box.git({"status"}) + box.files_in(box.repo) + box.git({"status"}, neighbour);
  };
  const auto before = others();

  CHECK(has(box.returned(), "not the worktree"));
  for (const char* command : {"sync", "diff"})
    CHECK(has(to_text(box.refused({command, box.id})), "not the worktree"));
  CHECK(has(to_text(box.ok({"cancel", box.id})), worktree.string()));
  CHECK(box.read(worktree / "a.txt") == "work\n");
  CHECK(others() == before);
}

TEST_CASE("A worktree that lost its link lands after the repair that the refusal names") {
  Workbench box;
  box.start(Place::Isolated);
  box.work("echo work > a.txt; rm .git");
  REQUIRE(has(box.returned(), "control-room init"));
  box.ok({"init"});
  box.land();
  CHECK(box.on_main("a.txt") == "work\n");
}

}  // namespace control_room::test
