// A pass is true of the commit, as a fresh clone that has been set up would find it.
#include <list>

#include "support/desk.hpp"

namespace control_room::test {

TEST_CASE("A check sees no ignored file and no other task and nothing of the primary checkout") {
  const Desk box;
  box.on_base("echo '*.local' >> .gitignore");
  box.write("primary.local", "");
  std::ignore = box.work(true, "other.local", "");
  const auto id = box.work(GENERATE(true, false), "own.local", "");
  box.write(box.workspace(id) / "a.txt", "new\n");
  box.set_check(
      R"(pwd -P > "$HOME/where"; find . -name '*.local' > "$HOME/seen"; grep -q new a.txt && git diff --quiet HEAD)");
  box.approve(id);
  CHECK(box.read(box.home / "seen").empty());
  CHECK(box.read(box.home / "where").starts_with(box.database().parent_path().string()));
}

TEST_CASE("Ignored files stay from one check to the next and all others go") {
  const Desk box;
  box.on_base("echo cache >> .gitignore");
  box.set_check(
      "test ! -e junk && test ! -e nested && grep -q 5 b.txt && echo run >> cache && cp cache "
      "\"$HOME/runs\"; status=$?; touch junk; git init -q nested; " +
      std::string(GENERATE("rm b.txt", "git add junk; git commit -qm Junk",
                           "git checkout -q --ignore-other-worktrees main",
                           "echo torn > \"$(git rev-parse --git-dir)/index.lock\"")) +
      "; exit $status");
  const auto start = box.tip();
  for (const char* file : {"one.txt", "two.txt"}) box.approve(box.work(true, file, "new\n"));
  CHECK(box.runs() == "2");
  CHECK(box.touched_since(start) == "one.txt\ntwo.txt");
}

TEST_CASE("A check checkout that is damaged or deleted or left behind is made again") {
  const Desk box;
  box.set_check("grep -q new a.txt");
  const auto id = box.work(true, "a.txt", "new\n");
  box.ok({"check", id});
  const std::string damage =
      GENERATE("rm -rf ../codex/control-room/projects/*/checkouts", "rm -rf .git/worktrees/*detached*",
               "for each in .git/worktrees/*detached*; do echo torn > $each/index; done",
               "control-room clean --delete; ! git worktree list | grep check-");
  box.follow(damage);
  box.write(box.worktree(id) / "b.txt", "new\n");
  CHECK(box.approve(id).at("landing").at("checks").at(0).at("cached") == false);
}

TEST_CASE("Set-up runs before the first check and again only when its inputs change") {
  const Desk box;
  box.on_base(
      "echo deps >> .gitignore; echo 1 > deps.lock; echo 1 > versions; echo 'mkdir -p deps; cat deps.lock "
      "versions > deps/all' > install.sh");
  box.ok({"config", "set", "setup", std::string(count_run) + "sh install.sh"});
  box.set_check("cat deps.lock versions | cmp - deps/all");
  const auto runs_after = [&](const std::string& file, const std::string& text) {
    box.approve(box.work(false, file, text));
    return box.runs();
  };
  CHECK(runs_after("a.txt", "new\n") == "1");
  CHECK(runs_after("b.txt", "new\n") == "1");
  CHECK(runs_after("deps.lock", "2\n") == "2");
  CHECK(runs_after("install.sh", box.read("install.sh") + "true\n") == "3");
  box.ok({"config", "set", "setup.inputs", "*.lock,versions"});
  CHECK(runs_after("versions", "2\n") == "4");
  box.shell("rm -r ../codex/control-room/projects/*/checkouts/check-1/deps");
  CHECK(runs_after("c.txt", "new\n") == "5");
}

TEST_CASE("What an earlier set-up command installed does not help a check") {
  const Desk box;
  box.on_base("echo deps >> .gitignore");
  box.ok({"config", "set", "setup", "touch deps"});
  box.set_check("test -e deps");
  const auto id = box.work(false, "a.txt", "new\n");
  box.ok({"check", id});
  box.ok(GENERATE(Words{"config", "unset", "setup"}, Words{"config", "set", "setup", "true"}));
  CHECK(code_of(box.returned(id)) == "CHECK_FAILED");
}

TEST_CASE("Every check finds what set-up writes although it is not ignored") {
  const Desk box;
  box.ok({"config", "set", "setup", "echo made > made.txt; echo patched > c.txt"});
  for (const char* name : {"a", "b"})
    box.set_check(std::string("grep made made.txt && grep patched c.txt; : ") + name +
                      "; grep -q patched c.txt && test -e made.txt",
                  name);
  const auto start = box.tip();
  for (const char* file : {"a.txt", "b.txt"}) box.approve(box.work(false, file, "new\n"));
  CHECK(box.touched_since(start) == "a.txt\nb.txt");
}

TEST_CASE("A set-up that fails returns the approval and runs again next time") {
  const Desk box;
  box.ok({"config", "set", "setup", R"(test -e "$HOME/online" || { echo no network; exit 1; })"});
  box.set_check("true");
  const auto id = box.work(false, "a.txt", "new\n");
  CHECK(has(message_of(box.returned(id)), "no network"));
  box.write(box.home / "online", "");
  box.approve(id);
}

TEST_CASE("A check gets the latest copy of each included file") {
  const Desk box;
  box.on_base("echo .env >> .gitignore; echo .env > .worktreeinclude");
  box.set_check(R"(cat .env >> "$HOME/seen" || echo none >> "$HOME/seen")");
  for (const std::string script : {"echo one > .env", "echo two > .env", "rm .env"}) {
    box.shell(script);
    box.approve(box.work(false, "a.txt", script));
  }
  CHECK(box.read(box.home / "seen") == "one\ntwo\nnone\n");
}

TEST_CASE("A check that has passed runs again where a later one needs its output") {
  const Desk box;
  box.on_base("echo built >> .gitignore");
  box.set_check("cp a.txt built", "build");
  box.set_check(R"(test -e "$HOME/ready" && grep -q good built)", "test");
  const auto bad = box.work(true, "a.txt", "bad\n");
  const auto good = box.work(true, "a.txt", "good\n");
  box.refused({"check", bad});
  box.write(box.home / "ready", "");
  box.ok({"check", good});
  CHECK(code_of(box.returned(bad)) == "CHECK_FAILED");
}

TEST_CASE("A worktree is set up again after a sync that changes its inputs") {
  const Desk box;
  box.on_base("echo deps >> .gitignore; echo 1 > deps.lock");
  box.ok(
      {"config", "set", "setup",
       std::string(count_run) + "cp deps.lock deps; mkdir -p made; touch made/$(cat deps); " + pause_here});
  const auto id = box.work(true, "a.txt", "new\n");
  box.on_base("echo base > b.txt");
  box.ok({"sync", id});
  CHECK(box.runs() == "1");

  box.on_base("echo 2 > deps.lock");
  const Held sync(box, {"sync", id});
  box.write(box.worktree(id) / "c.txt", "edited meanwhile\n");
  if (GENERATE(false, true)) {
    REQUIRE(sync.kill(Blow::Group, SIGINT));
    sync.let_go();
    box.ok({"settle"});
  } else {
    CHECK(sync.finish() == 0);
    CHECK(box.ok({"diff", id}).at("files") == list({"a.txt", "c.txt"}));
  }
  CHECK(box.read(box.worktree(id) / "deps") == "2\n");
  box.approve(id);
  CHECK(box.on_main("c.txt") == "edited meanwhile\n");
}

TEST_CASE("No more checks run at once than there are jobs") {
  const Desk box;
  const int jobs = GENERATE(1, 2, 3);
  if (jobs != 2) box.ok({"config", "set", "check.jobs", std::to_string(jobs)});
  box.set_check(std::string(count_run) + pause_here);
  box.write(box.home / "hold", "");
  std::list<Victim> running;
  for (int count = 0; count <= jobs; ++count)
    running.emplace_back(box, Words{"check", box.work(true, "a.txt", std::to_string(count))});
  REQUIRE(sys::wait_until([&] { return box.runs() == std::to_string(jobs); }, patience));
  CHECK_FALSE(
      sys::wait_until([&] { return box.runs() != std::to_string(jobs); }, std::chrono::milliseconds(300)));
  fs::remove(box.home / "hold");
  for (const auto& each : running) CHECK(each.wait() == 0);
  CHECK(box.runs() == std::to_string(jobs + 1));
}

TEST_CASE("A failure beside another check is tried once more alone") {
  const Desk box;
  const bool is_sound = GENERATE(true, false);
  box.set_check(std::string(count_run) + R"(mkdir "$HOME/port" || exit 1; )" + pause_here +
                R"(rmdir "$HOME/port"; grep -q good a.txt)");
  const Held first(box, {"check", box.work(true, "a.txt", "good\n")});
  const Victim second(box, {"check", box.work(true, "a.txt", is_sound ? "good too\n" : "bad\n"), "--json"});
  REQUIRE(sys::wait_until([&] { return box.runs() == "2"; }, patience));
  CHECK(first.finish() == 0);
  CHECK(second.wait() == (is_sound ? 0 : 1));
  CHECK(has(second.output(), "\"retried\":true"));
  CHECK(box.runs() == "3");
}

TEST_CASE("A project with a lock file and no set-up is given the command to set") {
  const auto [file, command] = GENERATE(table<std::string, std::string>(
      {{"package-lock.json", "npm ci"},
       {"uv.lock", "uv sync --frozen"},
       {"web app/pnpm-lock.yaml", "(cd './web app' && pnpm install --frozen-lockfile)"}}));
  const Desk box;
  box.commit(file, "{}\n");
  const std::string hint = box.ok({"config", "set", "check.test", "false"}).at("hint");
  const auto id = box.work(false, "a.txt", "new\n");
  CHECK(has(box.run({"doctor"}).out, hint));
  CHECK(has(box.returned(id).at("error").at("hint"), hint));
  box.follow(advised_command(hint, "control-room"));
  CHECK(box.ok({"config", "get", "setup"}).at("value") == command);
  CHECK_FALSE(box.ok({"config", "set", "check.test", "true"}).contains("hint"));
}

TEST_CASE("A check cannot run the checks") {
  const Desk box;
  const auto id = box.work(true, "a.txt", "new\n");
  box.set_check("'" CONTROL_ROOM_BINARY "' check " + id);
  CHECK(has(message_of(box.refused({"check", id})), "cannot run the project's checks"));
}

}  // namespace control_room::test
