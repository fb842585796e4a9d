// Work that only the index shows, which is easily dropped when the index is rewritten.
#include "support/commit_workbench.hpp"

namespace control_room::test {
namespace {

struct StagedWork {
  std::string script;
  std::string landed;
};

}  // namespace

TEST_CASE("Work that only the index shows reaches the base") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const auto staged = GENERATE(values<StagedWork>({
      {"echo kept > forced.log; git add -f forced.log", "A\tforced.log"},
      {"git update-index --chmod=+x c.txt", "M\tc.txt"},
      {"git rm -q --cached tracked.log", "D\ttracked.log"},
  }));
  INFO(describe(place) << ": " << staged.script);
  Workbench box;
  box.shell(
      "git config core.fileMode false; echo old > tracked.log; git add tracked.log\n"
      "echo '*.log' >> .gitignore" +
      commit_all);
  box.start(place);
  box.work("echo work > a.txt; " + staged.script);
  const auto move_base = [&] { box.on_base("echo base > b.txt" + commit_all); };

  SECTION("directly") {}
  SECTION("on a base that has moved") { move_base(); }
  SECTION("after a sync") {
    move_base();
    box.ok({"sync", box.id});
  }
  SECTION("after a hook has refused it") {
    box.write_hook("pre-commit", "exit 1");
    box.returned();
    box.write_hook("pre-commit", "exit 0");
  }
  SECTION("after a commit that had to be taken back") {
    const auto busy = place == Place::Shared ? box.root / "busy" : box.repo;
    if (busy != box.repo) box.git({"worktree", "add", "--quiet", busy.string(), "main"});
    box.write(busy / "a.txt", "in the way\n");
    box.returned();
    box.git({"checkout", "a.txt"}, busy);
    if (busy != box.repo) box.git({"worktree", "remove", busy.string()});
  }
  SECTION("after being blocked and displaced") {
    box.ok({"block", box.id, "--reason", "Later"});
    box.ok({"cancel", box.start_shared("Another")});
    CHECK(box.changes().empty());
    box.ok({"resume", box.id});
  }
  const auto base = box.tip();
  box.land();
  CHECK(box.files_since(base) == "M\ta.txt\n" + staged.landed);
  CHECK(box.changes().empty());
}

TEST_CASE("The files decide what lands when the index holds an older draft") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const bool hooked = GENERATE(false, true);
  CAPTURE(describe(place), hooked);
  Workbench box;
  if (hooked) box.write_hook("pre-commit", "exit 0");
  const auto base = box.tip();
  box.start(place);
  box.work(
      "echo draft > a.txt; echo draft > b.txt; echo draft > gone.txt; git add -A\n"
      "echo final > a.txt; git show HEAD:b.txt > b.txt; rm gone.txt\n"
      "echo intended > intended.txt; git add -N intended.txt");
  box.land();
  CHECK(box.files_since(base) == "M\ta.txt\nA\tintended.txt");
  CHECK(box.on_main("a.txt") == "final\n");
  CHECK(box.on_main("intended.txt") == "intended\n");
  CHECK(box.git({"diff", "HEAD", "--name-only"}).empty());
}

TEST_CASE("A staged version that the files no longer have survives a cancel") {
  Workbench box;
  box.start(Place::Isolated);
  box.work("echo only-staged > draft.txt; git add draft.txt; rm draft.txt");
  box.ok({"cancel", box.id});
  const auto worktree = box.worktree(box.id);
  CHECK((box.is_saved("only-staged") ||
         (fs::exists(worktree) && box.git({"show", ":draft.txt"}, worktree) == "only-staged")));
}

}  // namespace control_room::test
