// The shared checkout holds the user's uncommitted files and a task's work at once, and neither may be lost.
#include "support/commit_workbench.hpp"

namespace control_room::test {
namespace {

void set_aside(const Workbench& box, const std::string& way) {
  box.ok(way == "block" ? Words{"block", box.id, "--reason", "Later"} : Words{"cancel", box.id});
}

// Cancel moves the work at once. Block moves it when another task needs the checkout.
std::string displace(const Workbench& box, const std::string& way) {
  auto next = box.add("Next");
  box.ok({"enqueue", next});
  set_aside(box, way);
  REQUIRE(box.state(next) == "RUNNING");
  return next;
}

void take_up(const Workbench& box, const std::string& way) {
  if (way == "block") {
    box.ok({"resume", box.id});
  } else {
    box.ok({"reopen", box.id});
    box.ok({"run", box.id});
  }
  REQUIRE(box.state(box.id) == "RUNNING");
}

}  // namespace

TEST_CASE("What the user had uncommitted stays out of the commit and is listed") {
  const std::string dirt =
      GENERATE("echo mine > c.txt", "echo mine > c.txt; git add c.txt; echo more >> c.txt", "rm c.txt",
               "git rm -q c.txt", "chmod +x c.txt", "echo mine > notes.txt",
               "echo mine > notes.txt; git add notes.txt", "echo mine > notes.txt; git add -N notes.txt");
  const bool eventful = GENERATE(false, true);
  CAPTURE(dirt, eventful);
  const auto listed = paths({has(dirt, "notes") ? "notes.txt" : "c.txt"});
  Workbench box;
  box.shell(dirt);
  const auto uncommitted = [&] { return box.shell("git status --porcelain; git diff; git diff --cached"); };
  const auto before = uncommitted();
  box.start(Place::Shared);
  box.work("echo work > a.txt");
  if (eventful) {
    box.on_base("echo base > b.txt" + commit_all);
    box.write_hook("pre-commit", "exit 0");
  }

  const auto packet = box.ok({"review", box.id}).at("result").at("reviewPacket");
  CHECK(packet.at("changedFiles") == paths({"a.txt"}));
  CHECK(packet.at("preexistingFiles") == listed);
  CHECK(box.land().at("leftUncommitted") == listed);
  CHECK(box.files_since("main^") == "M\ta.txt");
  CHECK(uncommitted() == before);
}

TEST_CASE("A dirty file of the user") {
  Workbench box;
  box.write("notes.txt", "mine\n");
  box.write("c.txt", "mine too\n");
  box.start(Place::Shared);
  box.work("echo work > a.txt");

  SECTION("is committed when the approval includes it") {
    box.ok({"approve", box.id, "-m", "Do the work", "--include-preexisting"});
    CHECK(box.files_since("main^") == "M\ta.txt\nM\tc.txt\nA\tnotes.txt");
  }
  SECTION("is committed when the review included it") {
    box.ok({"review", box.id, "--include-preexisting"});
    box.land();
    CHECK(box.files_since("main^") == "M\ta.txt\nM\tc.txt\nA\tnotes.txt");
  }
  SECTION("stays out after an approval that included it has returned") {
    box.write_hook("pre-commit", "exit 1");
    box.refused({"approve", box.id, "-m", "Try the work", "--include-preexisting"});
    box.write_hook("pre-commit", "exit 0");
    box.land();
    CHECK(box.changes() == " M c.txt\n?? notes.txt");
  }
  SECTION("is flagged and committed whole once the task has touched it and Git tracks it") {
    box.work("echo task >> c.txt");
    const auto packet = box.ok({"review", box.id}).at("result").at("reviewPacket");
    CHECK(packet.at("preexistingFilesInCommit") == paths({"c.txt"}));
    box.land();
    CHECK(box.on_main("c.txt") == "mine too\ntask\n");
    CHECK(box.changes() == "?? notes.txt");
  }
  SECTION("stays out although the task staged it") {
    box.work("git add -A");
    box.land();
    CHECK(box.files_since("main^") == "M\ta.txt");
  }
  SECTION("can be recovered when the task wiped it") {
    box.work("rm notes.txt; git checkout -q c.txt");
    const auto completion = box.land();
    CHECK(box.git({"show", text_at(completion, "savedPreexisting") + ":c.txt"}) == "mine too");
    CHECK(box.read(fs::path(text_at(completion, "savedUserFiles")) / "notes.txt") == "mine\n");
  }
  SECTION("is not overwritten when the base changes it") {
    box.on_base("echo base > c.txt" + commit_all);
    CHECK(has(box.returned(), "c.txt"));
  }
  SECTION("stays out of the next task too") {
    const auto next = box.add("Next");
    box.ok({"enqueue", next});
    box.land();
    box.id = next;
    box.work("echo next > b.txt");
    box.land();
    CHECK(box.changes() == " M c.txt\n?? notes.txt");
  }
}

TEST_CASE("A file of the user that Git was not showing does not become the work of the task") {
  Workbench box;
  box.shell("echo .env >> .gitignore" + commit_all + "echo password > .env");
  box.start(Place::Shared);
  box.work("echo .control-room/ > .gitignore");

  SECTION("at approval") {
    CHECK(has(box.returned(), "--exclude .env"));
    box.ok({"approve", box.id, "--exclude", ".env"});
    CHECK(box.on_main(".env") == "<missing>");
  }
  SECTION("at cancel") { box.ok({"cancel", box.id}); }
  CHECK(box.read(".env") == "password\n");
}

TEST_CASE("Work that is moved aside never reaches the next task and comes back whole") {
  const std::string way = GENERATE("cancel", "block");
  const std::string work = GENERATE(
      "echo work > a.txt; mkdir -p x/y; echo new > x/y/new; rm b.txt; chmod +x c.txt; ln -s a.txt link",
      "echo staged > a.txt; git add a.txt; echo more >> a.txt; git mv b.txt moved.txt",
      "echo work > a.txt; git commit -qam 'By hand'",
      "echo work > a.txt; git commit -qam 'By hand'; echo more >> a.txt",
      "rm -r a.txt dir; mkdir a.txt; echo inner > a.txt/inner; echo file > dir",
      "mv dir real; ln -s real dir", "git switch -q main; echo work > a.txt",
      R"(echo '* text=auto' > .gitattributes; printf 'dos\r\n' > dos.txt)");
  CAPTURE(way, work);
  Workbench box;
  box.commit("dir/x", "x\n");
  const auto clean = box.files_in(box.repo);
  box.start(Place::Shared);
  box.work(work);
  const auto files = box.files_in(box.repo);
  const auto base = box.tip();

  const auto next = displace(box, way);
  CHECK(box.changes().empty());
  CHECK(box.files_in(box.repo) == clean);
  CHECK(box.files_in(box.worktree(box.id)) == files);
  box.write("next.txt", "next\n");
  box.ok({"approve", next, "-m", "Land next"});
  CHECK(box.files_since(base) == "A\tnext.txt");

  take_up(box, way);
  CHECK(box.workspace() == box.worktree(box.id));
  box.land();
  CHECK(box.changes().empty());
  box.git({"rm", "--quiet", "next.txt"});
  // Git itself changes the line ends of a file that it writes again.
  if (!has(work, "text=auto")) CHECK(box.files_in(box.repo) == files);
}

TEST_CASE("Moving a task aside puts back the version that the user had") {
  const std::string way = GENERATE("cancel", "block");
  const std::string dirt = GENERATE("echo mine > c.txt", "rm c.txt",
                                    "git rm -q c.txt; git commit -qm Drop; "
                                    "echo mine > c.txt");
  const std::string work = GENERATE("echo task >> c.txt", "rm -f c.txt; git checkout -q .");
  CAPTURE(way, dirt, work);
  Workbench box;
  box.shell(dirt + "; echo untouched > notes.txt");
  const auto before = box.changes() + box.files_in(box.repo);
  box.start(Place::Shared);
  box.work(work + "; echo work > a.txt");
  const auto tasks_version = box.read("c.txt");

  displace(box, way);
  CHECK(box.changes() + box.files_in(box.repo) == before);
  CHECK(box.read(box.worktree(box.id) / "c.txt") == tasks_version);
  CHECK(box.read(box.worktree(box.id) / "notes.txt") == "<missing>");
}

TEST_CASE("Moving a task aside keeps a version that the user had only staged") {
  Workbench box;
  box.shell("echo only-staged > c.txt; git add c.txt; echo mine > c.txt");
  box.start(Place::Shared);
  box.work("echo task >> c.txt");
  box.ok({"cancel", box.id});
  CHECK(box.read("c.txt") == "mine\n");
  CHECK((box.git({"show", ":c.txt"}) == "only-staged" || box.is_saved("only-staged")));
}

TEST_CASE("Canceling a task that committed the files of the user gives them back") {
  Workbench box;
  box.shell("echo mine > c.txt; echo notes > notes.txt");
  box.start(Place::Shared);
  box.work(commit_all);
  box.ok({"cancel", box.id});
  CHECK(box.read("c.txt") == "mine\n");
  CHECK(box.read("notes.txt") == "notes\n");
}

TEST_CASE("Canceling a task that wiped the files of the user puts them back") {
  Workbench box;
  box.write("notes.txt", "notes\n");
  box.start(Place::Shared);
  box.work("git clean -qf");
  CHECK(has(to_text(box.ok({"cancel", box.id}).at("warnings")), "notes.txt"));
  CHECK(box.read("notes.txt") == "notes\n");
}

TEST_CASE("A file that only the rules of the task ignore moves aside with it") {
  Workbench box;
  box.start(Place::Shared);
  box.work("echo '*.local' >> .gitignore; echo work > settings.local");
  displace(box, "cancel");
  CHECK(box.changes().empty());
  CHECK(box.read(box.worktree(box.id) / "settings.local") == "work\n");
}

TEST_CASE("Cancel reports where the work went and commits nothing") {
  Workbench box;
  const auto base = box.tip();
  box.start(Place::Shared);
  box.work("echo work > a.txt");
  const auto worktree = box.worktree(box.id);
  const auto release = box.ok({"cancel", box.id}).at("isolatedCancellations").at(0);
  CHECK(release.at("reason") == "DIRTY_WORKSPACE");
  CHECK(release.at("worktreePath") == worktree.string());
  CHECK(box.git({"rev-parse", "HEAD"}, worktree) == base);
  CHECK(box.changes(worktree) == " M a.txt");
  CHECK(box.branch() == "main");
  CHECK(box.ok({"settle"}).at("isolatedCancellations").empty());
}

TEST_CASE("A blocked task stays in the shared checkout while nobody needs it") {
  Workbench box;
  box.start(Place::Shared);
  box.work("echo work > a.txt");
  set_aside(box, "block");
  box.start_isolated();
  CHECK(box.changes() == " M a.txt");
  take_up(box, "block");
  CHECK(box.workspace() == box.repo);
  box.land();
  CHECK(box.on_main("a.txt") == "work\n");
}

TEST_CASE("The edits that init made are never moved aside and go into the first commit") {
  Workbench box(Start::Repository);
  box.ok({"init"});
  const auto edits = box.changes();
  box.start(Place::Shared);
  box.work("echo work > a.txt");
  box.id = displace(box, "cancel");
  CHECK(box.changes() == edits);
  box.work("echo next > b.txt");
  box.land();
  CHECK(box.files_since("main^") == "A\t.gitignore\nA\tAGENTS.md\nM\tb.txt");
}

TEST_CASE("Nothing moves before the first commit") {
  Workbench box(Start::Unborn);
  box.write("mine.txt", "mine\n");
  box.ok({"init"});
  box.start(Place::Shared);
  box.work("echo work > work.txt");
  const auto next = box.add("Next");
  box.ok({"enqueue", next});
  set_aside(box, "block");
  CHECK(has(box.task(next).at("waitingOn"), box.id));
  take_up(box, "block");
  box.land();
  CHECK(box.git({"ls-tree", "--name-only", "main"}) == ".gitignore\nAGENTS.md\nmine.txt\nwork.txt");
  CHECK(box.state(next) == "RUNNING");
}

TEST_CASE("Work on a branch of the user is not committed by the next task after a cancel") {
  Workbench box;
  box.start(Place::Shared);
  box.work("git switch -qc experiment; echo work > a.txt");
  const auto next = box.add("Next");
  box.ok({"enqueue", next});
  box.ok({"cancel", box.id});
  box.git({"switch", "--quiet", "main"});
  box.ok({"settle"});
  box.id = next;
  box.work("echo next > b.txt");
  box.land();
  CHECK(box.files_since("main^") == "M\tb.txt");
  CHECK(box.read("a.txt") == "work\n");
}

}  // namespace control_room::test
