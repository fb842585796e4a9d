// What a commit cannot hold: ignored files, nested repositories and submodules.
#include "support/commit_workbench.hpp"

namespace control_room::test {
namespace {

const std::string nest = "git init -q nested; cd nested; echo inner > inner.txt" + commit_all + "cd ..\n";

void ignore(const Workbench& box, const std::string& patterns) {
  box.commit(".gitignore", box.read(".gitignore") + patterns);
}

void add_submodule(const Workbench& box) {
  box.shell("git init -q ../library; cd ../library; echo v1 > lib.txt" + commit_all);
  box.shell("git submodule -q add ../library lib" + commit_all);
}

// Ends the task, and returns the folder in which the result says its remains are.
fs::path finish(const Workbench& box, const std::string& way) {
  const auto result =
      way == "approve" ? box.land() : box.ok({"cancel", box.id}).at("isolatedCancellations").at(0);
  INFO(to_text(result));
  const auto folder = text_at(result, result.contains("leftovers") ? "leftovers" : "worktreePath");
  REQUIRE_FALSE(folder.empty());
  return folder;
}

}  // namespace

TEST_CASE("A nested repository is never a silent gitlink or a silent omission") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const auto work =
      GENERATE(as<std::string>(), nest, "git init -q nested; echo inner > nested/inner.txt",
               nest + "git add nested", nest + "git add -N nested", "mkdir deep; cd deep; " + nest);
  INFO(describe(place) << ": " << work);
  Workbench box;
  box.start(place);
  box.work("echo work > a.txt; " + work);
  CHECK(
      has(to_text(box.ok({"review", box.id}).at("result").at("reviewPacket").at("changedFiles")), "nested"));
  CHECK(has(box.returned(), "nested"));
}

TEST_CASE("A nested repository in the shared checkout") {
  Workbench box;
  SECTION("is listed and left alone if it was there first") {
    box.shell(nest);
    box.start(Place::Shared);
    box.work("echo work > a.txt");
    CHECK(box.land().at("leftUncommitted") == paths({"nested"}));
    CHECK(box.files_since("main^") == "M\ta.txt");
    CHECK(box.read("nested/inner.txt") == "inner\n");
  }
  SECTION("moves aside with the task that made it") {
    box.start(Place::Shared);
    box.work(nest);
    CHECK(box.git({"show", "HEAD:inner.txt"}, finish(box, "cancel") / "nested") == "inner");
    CHECK(box.changes().empty());
  }
}

TEST_CASE("Edits only inside a submodule return the approval") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const std::string edit = GENERATE("echo edit > lib/lib.txt", "echo new > lib/new.txt");
  const std::string hide = GENERATE("true", "git config submodule.lib.ignore all",
                                    "git config --global status.showUntrackedFiles no");
  CAPTURE(describe(place), edit, hide);
  Workbench box;
  add_submodule(box);
  box.start(place);
  box.work("git submodule -q update --init; " + hide + "; " + edit);
  CHECK(has(box.returned(), "lib"));
}

TEST_CASE("Files written in a submodule that was never checked out are not passed over") {
  Workbench box;
  add_submodule(box);
  box.start(Place::Isolated);
  box.work("echo work > lib/new.txt");
  CHECK(has(box.returned(), "lib"));
}

TEST_CASE("A commit that exists only in the submodule of a worktree survives") {
  const std::string way = GENERATE("approve", "cancel");
  const std::string then = GENERATE("true", "git branch kept; git checkout -q HEAD^");
  CAPTURE(way, then);
  Workbench box;
  add_submodule(box);
  box.start(Place::Isolated);
  box.work("git submodule -q update --init; cd lib; echo v2 > lib.txt" + commit_all);
  const auto commit = box.git({"rev-parse", "HEAD"}, box.workspace() / "lib");
  box.work("cd lib; " + then);

  CHECK(box.git({"show", commit + ":lib.txt"}, finish(box, way) / "lib") == "v2");
  if (way == "approve" && then == "true") CHECK(box.git({"rev-parse", "main:lib"}) == commit);
  CHECK(box.read("lib/lib.txt") == "v1\n");
}

TEST_CASE("A submodule that the base has moved on is not moved back") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  const bool starts_later = GENERATE(false, true);
  CAPTURE(describe(place), starts_later);
  Workbench box;
  add_submodule(box);
  box.commit("lib.txt", "v2\n", box.root / "library");
  const auto newer = box.git({"rev-parse", "HEAD"}, box.root / "library");
  const auto bump = [&] {
    box.on_base("git update-index --cacheinfo 160000," + newer + ",lib; git commit -qm Bump");
  };
  if (starts_later) bump();
  box.start(place);
  if (!starts_later) {
    box.work("git submodule -q update --init");
    bump();
    box.ok({"sync", box.id});
  }
  box.work("echo work > a.txt");
  box.land();
  CHECK(box.files_since("main^") == "M\ta.txt");
}

TEST_CASE("A submodule that the task adds lands") {
  const auto place = GENERATE(Place::Shared, Place::Isolated);
  Workbench box;
  box.shell("git init -q ../library; cd ../library; echo v1 > lib.txt" + commit_all);
  box.start(place);
  box.git({"submodule", "add", (box.root / "library").string(), "lib"}, box.workspace());
  box.land();
  CHECK(box.files_since("main^") == "A\t.gitmodules\nA\tlib");
  CHECK(box.changes().empty());
}

TEST_CASE("Removing a worktree keeps what Git was not watching and deletes only caches") {
  const std::string way = GENERATE("approve", "cancel");
  INFO(way);
  Workbench box;
  ignore(box, ".env\nnested/\nnode_modules\n__pycache__\ntarget/\n.venv/\nout/\nlink\n");
  box.ok({"config", "set", "caches", "other, .venv"});
  box.start(Place::Isolated);
  box.write(box.root / "outside/precious", "outside\n");
  box.work(nest + R"sh(
    mkdir -p src/__pycache__ node_modules/x target .venv out
    echo by-hand | tee .env src/.env out/report src/node_modules b.txt c.txt
    git update-index --assume-unchanged b.txt; git update-index --skip-worktree c.txt
    touch src/__pycache__/x.pyc node_modules/x/x.js target/x.o .venv/python
    echo 'Signature: 8a477f597d28d172789f06886806bc55' > target/CACHEDIR.TAG
    ln -s "$HOME/../outside" link; ln -s "$HOME/../outside" node_modules/linked
  )sh");

  const auto kept = finish(box, way);
  CHECK_FALSE(fs::exists(box.worktree(box.id)));
  CHECK(kept.parent_path() == box.repo / ".git/control-room/leftovers");
  for (const char* file : {".env", "src/.env", "out/report", "src/node_modules", "b.txt", "c.txt"})
    CHECK(box.read(kept / file) == "by-hand\n");
  CHECK(box.git({"show", "HEAD:inner.txt"}, kept / "nested") == "inner");
  for (const char* cache : {"src/__pycache__", "node_modules", "target", ".venv"})
    CHECK_FALSE(fs::exists(kept / cache));

  CHECK(box.ok({"clean"}).at("leftovers").at(0).at("path") == kept.string());
  CHECK(fs::exists(kept));
  box.ok({"clean", "--delete"});
  CHECK_FALSE(fs::exists(kept));
  CHECK(box.read(box.root / "outside/precious") == "outside\n");
}

TEST_CASE("Each round of a task gets a leftovers folder of its own") {
  Workbench box;
  ignore(box, ".env\n");
  box.start(Place::Isolated);
  box.work("echo first > .env");
  const auto first = finish(box, "approve");
  box.ok({"reopen", box.id});
  box.ok({"run", box.id, "--isolated"});
  box.work("echo second > .env");
  const auto text = box.run({"cancel", box.id}).out;

  const auto listed = box.ok({"clean"}).at("leftovers");
  REQUIRE(listed.size() == 2);
  const std::string second = listed.at(listed.at(0).at("path") == first.string() ? 1 : 0).at("path");
  CHECK(has(text, fs::path(second).filename().string()));
  CHECK(box.read(first / ".env") == "first\n");
  CHECK(box.read(fs::path(second) / ".env") == "second\n");
}

TEST_CASE("Cancel keeps a worktree that holds work") {
  const std::string work =
      GENERATE("echo work > a.txt", "echo work > new.txt", "echo work > a.txt; git commit -qam 'By hand'",
               "git switch -q --detach; echo work > a.txt; git commit -qam Detached",
               "git config status.showUntrackedFiles no; echo work > new.txt", "git init -q nested");
  INFO(work);
  Workbench box;
  box.start(Place::Isolated);
  box.work(work);
  const auto worktree = box.workspace();
  const auto holdings = [&] { return box.files_in(worktree) + box.git({"status"}, worktree); };
  const auto before = holdings();

  CHECK(finish(box, "cancel") == worktree);
  box.ok({"clean", "--delete"});
  CHECK(holdings() == before);
}

TEST_CASE("A commit in a submodule that was since emptied survives") {
  Workbench box;
  add_submodule(box);
  box.start(Place::Isolated);
  box.work("git submodule -q update --init; cd lib; git switch -qc kept; echo v2 > lib.txt" + commit_all +
           "cd ..; git submodule -q deinit -f lib");
  const auto kept = finish(box, "cancel");
  CHECK(box.shell("git --git-dir=\"$(find . -name lib -type d | tail -n 1)\" --work-tree=. show kept:lib.txt",
                  kept) == "v2");
}

}  // namespace control_room::test
