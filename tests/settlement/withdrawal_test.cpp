// An approval can be taken back until the base moves, and never costs an edit that was made since.
#include <set>

#include "support/desk.hpp"

namespace control_room::test {

TEST_CASE("Ctrl-C withdraws an approval and the correction is what lands") {
  const std::string place = GENERATE("check", "pre-commit", "post-commit");
  const bool isolated = GENERATE(true, false);
  const auto blow = GENERATE(Blow::Group, Blow::Process);
  CAPTURE(place, isolated, blow);
  const Desk box;
  const auto start = box.tip();
  box.pause_in(place);
  const auto id = box.work(isolated, "new.txt", "draft\n");
  const auto folder = box.workspace(id);
  const Held held(box, approval(id));
  REQUIRE(held.kill(blow, SIGINT));
  held.let_go();
  CHECK(has(held.output(), "withdrawn"));
  CHECK(box.state(id) == "RUNNING");
  CHECK(box.changes(folder) == "?? new.txt");
  CHECK(box.git({"rev-parse", "HEAD"}, folder) == start);
  CHECK(box.shell("find .git -name '*.lock'").empty());

  box.write(folder / "new.txt", "corrected\n");
  box.ok({"settle"});
  CHECK(box.tip() == start);
  box.ok({"approve", id});
  CHECK(box.on_main("new.txt") == "corrected\n");
  CHECK(box.git({"log", "--format=%s", start + "..main"}) == "Land " + id);
}

TEST_CASE("Cancel and block and rework withdraw an approval and end its check or hook") {
  const std::string place = GENERATE("check", "pre-commit");
  const auto [command, state] = GENERATE(
      table<std::string, std::string>({{"cancel", "CANCELED"}, {"block", "BLOCKED"}, {"rework", "RUNNING"}}));
  const bool isolated = GENERATE(true, false);
  CAPTURE(place, command, isolated);
  const Desk box;
  const auto start = box.tip();
  // Its grandchild would go on writing for ever.
  const auto script =
      std::string(R"(sh -c 'while [ -d "$HOME" ]; do echo >> "$HOME/beats"; sleep 0.02; done' | { )") +
      pause_here + "}";
  place == "check" ? box.set_check(script) : box.write_hook(place, script);
  const auto id = box.work(isolated, "new.txt", "draft\n");
  box.review(id);
  const Held held(box, approval(id));
  box.ok(command == "block" ? Words{command, id, "--reason", "Wait"} : Words{command, id});
  CHECK(held.wait() == 1);
  CHECK(has(held.output(), "withdrawn by a later `" + command + "`"));
  CHECK(box.shell(R"(rm -f "$HOME/beats"; sleep 0.1; cat "$HOME/beats" 2>/dev/null | wc -c | tr -d ' ')") ==
        "0");

  box.ok({"settle"});
  CHECK(box.state(id) == state);
  CHECK(box.tip() == start);
  CHECK(box.changes(box.workspace(id)) == "?? new.txt");
  if (command == "block") CHECK(box.ok({"resume", id}).at("task").at("state") == "REVIEW");
}

TEST_CASE("A new approval replaces one that waits") {
  const Desk box;
  const auto start = box.tip();
  box.pause_in(GENERATE("check", "pre-commit"));
  const auto id = box.work(GENERATE(true, false), "new.txt", "draft\n");
  const Held first(box, approval(id));
  box.write(box.workspace(id) / "new.txt", "corrected\n");
  const Victim second(box, {"approve", id, "-m", "Add the correction"});
  CHECK(first.wait() == 1);
  first.let_go();
  CHECK(second.wait() == 0);
  CHECK(box.on_main("new.txt") == "corrected\n");
  CHECK(box.git({"log", "--format=%s", start + "..main"}) == "Add the correction");
}

TEST_CASE("The same approval again waits with the first") {
  const Desk box;
  box.set_check(std::string(count_run) + pause_here);
  const auto id = box.work(true, "new.txt", "new\n");
  const Held first(box, approval(id));
  const Victim second(box, {"approve", id});
  REQUIRE(sys::wait_until([&] { return has(second.output(), "Waiting for"); }, patience));
  CHECK(first.finish() == 0);
  CHECK(second.wait() == 0);
  CHECK(box.runs() == "1");
}

TEST_CASE("An approval that waits its turn keeps the files of its own moment and can be interrupted") {
  const Desk box;
  box.set_check(pause_here);
  const auto one = box.work(true, "one.txt", "1\n");
  const auto two = box.work(true, "two.txt", "approved\n");
  const Held first(box, approval(one));
  const Victim second(box, approval(two));
  REQUIRE(sys::wait_until([&] { return has(second.output(), "Waiting for"); }, patience));
  box.write(box.worktree(two) / "two.txt", "later\n");
  const bool interrupts = GENERATE(false, true);
  if (interrupts) REQUIRE(second.kill(Blow::Group, SIGINT));
  CHECK(first.finish() == 0);
  if (!interrupts) CHECK(second.wait() == 0);
  box.ok({"settle"});
  CHECK(box.on_main("two.txt") == (interrupts ? "<missing>" : "approved\n"));
  CHECK(box.read(box.worktree(two) / "two.txt") == "later\n");
}

TEST_CASE("After a crash the approved files land and later edits stay") {
  const std::string place = GENERATE("check", "pre-commit");
  const bool isolated = GENERATE(true, false);
  const bool base_moves = GENERATE(false, true);
  CAPTURE(place, isolated, base_moves);
  const Desk box;
  // Run in the workspace, this hook would commit the later edits.
  place == "check" ? box.pause_in(place) : box.write_hook(place, std::string(pause_here) + "git add -A");
  const auto id = box.work(isolated, "a.txt", "draft\n2\n3\n4\n5\n");
  const auto folder = box.workspace(id);
  const Held held(box, approval(id));
  REQUIRE(held.kill(Blow::Group));
  held.let_go();
  box.write(folder / "a.txt", "later\n2\n3\n4\n5\n");
  box.write(folder / "later.txt", "later\n");
  const std::string end = base_moves ? "base\n" : "5\n";
  if (base_moves) box.on_base("printf '1\\n2\\n3\\n4\\nbase\\n' > a.txt");

  box.ok({"settle"});
  CHECK(box.state(id) == "DONE");
  CHECK(box.on_main("a.txt") == "draft\n2\n3\n4\n" + end);
  CHECK(box.read(folder / "a.txt") == "later\n2\n3\n4\n" + end);
  CHECK(box.changes(folder) == " M a.txt\n?? later.txt");
}

TEST_CASE("An edit made while a hook runs does not land although the hook stages it") {
  const Desk box;
  box.write_hook("pre-commit", std::string(pause_here) + "echo TIDY > tidy.txt; git add -A");
  const auto id = box.work(GENERATE(true, false), "a.txt", "approved\n");
  const auto folder = box.workspace(id);
  box.write(folder / "tidy.txt", "untidy\n");
  const Held held(box, approval(id));
  box.shell("echo half-typed > a.txt; echo KEY=1 > .env.local", folder);
  CHECK(held.finish() == 0);
  CHECK(has(held.output(), "Changed by the commit hooks: tidy.txt\n"));
  CHECK(box.touched_since("main^") == "a.txt\ntidy.txt");
  CHECK(box.on_main("a.txt") + box.on_main("tidy.txt") == "approved\nTIDY\n");
  CHECK(box.changes(folder) == " M a.txt\n?? .env.local");
}

TEST_CASE("A hook that needs the workspace adds other files only on a second approval") {
  const Desk box;
  box.on_base("echo tool >> .gitignore");
  const bool adds = GENERATE(false, true);
  box.write("tool", adds ? "echo made > made.txt" : "echo TIDY > a.txt");
  box.write_hook("pre-commit", "sh tool && git add -A");
  const auto id = box.work(false, "a.txt", "untidy\n");
  if (adds) CHECK(has(message_of(box.returned(id)), "made.txt"));
  box.approve(id);
  CHECK(box.on_main(adds ? "made.txt" : "a.txt") == (adds ? "made\n" : "TIDY\n"));
  CHECK(box.changes().empty());
}

TEST_CASE("With a set-up the hooks never touch the workspace") {
  const Desk box;
  box.on_base("echo tool >> .gitignore");
  box.ok({"config", "set", "setup", "echo 'echo TIDY > tidy.txt' > tool"});
  // As lint-staged does, it throws away every edit when it fails.
  box.write_hook("pre-commit", std::string(pause_here) + R"(git branch --show-current > "$HOME/branch"
      if [ -e "$HOME/fail" ]; then git checkout -q .; exit 1; fi; sh tool && git add -A)");
  const auto id = box.work(GENERATE(true, false), "tidy.txt", "untidy\n");
  const auto folder = box.workspace(id);
  const std::string ending = GENERATE("lands", "fails", "Ctrl-C", "crash");
  CAPTURE(ending);
  const Held held(box, approval(id));
  box.write(folder / "b.txt", "meanwhile\n");
  if (ending == "fails") box.write(box.home / "fail", "");
  if (ending == "Ctrl-C" || ending == "crash")
    REQUIRE(held.kill(Blow::Group, ending == "crash" ? SIGKILL : SIGINT));
  std::ignore = held.finish();
  box.ok({"settle"});

  const bool lands = ending == "lands" || ending == "crash";
  CHECK(box.on_main("tidy.txt") == (lands ? "TIDY\n" : "<missing>"));
  CHECK(box.read(folder / "tidy.txt") == (lands ? "TIDY\n" : "untidy\n"));
  CHECK(box.read(folder / "b.txt") == "meanwhile\n");
  CHECK(box.on_main("b.txt") == original);
  if (lands) CHECK(box.read(box.home / "branch").starts_with("control-room/" + id));
  CHECK(box.git({"branch", "--list", "*-commit"}).empty());
}

TEST_CASE("A hook that refuses in a check checkout can still run in the workspace") {
  const Desk box;
  box.on_base("echo local >> .gitignore");
  box.ok({"config", "set", "setup", "true"});
  box.write("local", "");
  box.write_hook("pre-commit",
                 GENERATE("test -e local", "grep -q TIDY a.txt || { echo TIDY > a.txt; exit 1; }"));
  const auto id = box.work(false, "a.txt", "untidy\n");
  CHECK(code_of(box.returned(id)) == "COMMIT_FAILED");
  box.approve(id);
  CHECK(box.changes().empty());
}

TEST_CASE("A hook never commits an included copy or what set-up wrote") {
  const Desk box;
  box.on_base("echo .env >> .gitignore; echo .env > .worktreeinclude");
  box.write(".env", "KEY=1\n");
  box.write_hook("pre-commit", std::string(pause_here) + "git add -A");
  const bool is_setups = GENERATE(false, true);
  if (is_setups) box.ok({"config", "set", "setup", "touch setup.out"});
  const auto start = box.tip();
  const auto id = box.work(true, is_setups ? "a.txt" : ".gitignore", ".control-room/\n");
  const Held held(box, approval(id));
  // After a crash and an edit, the hook runs in a check checkout.
  const bool crashes = GENERATE(false, true);
  if (crashes) REQUIRE(held.kill(Blow::Group));
  box.write(box.worktree(id) / "b.txt", "later\n");
  std::ignore = held.finish();
  CHECK(has(crashes ? to_text(box.ok({"settle"})) : held.output(), "not this task's"));
  CHECK(box.tip() == start);
}

TEST_CASE("A file that is deleted or reverted after the approval stays so and a stashed one does not") {
  const Desk box;
  box.pause_in("check");
  const auto id = box.work(false, "a.txt", "task\n");
  box.shell("echo task > b.txt; touch debug.txt");
  const Held held(box, approval(id));
  const bool stashes = GENERATE(false, true);
  box.shell(stashes ? "git stash -q" : "rm debug.txt; git checkout -q a.txt");
  CHECK(held.finish() == 0);
  CHECK(box.changes() == (stashes ? "" : " M a.txt\n D debug.txt"));
  CHECK(has(held.output(), "stashed or reset") == stashes);
}

TEST_CASE("An approval that waits behind other work takes the files of its own moment") {
  const Desk box;
  box.on_base("echo 1 > other.lock");
  const auto id = box.work(true, "a.txt", "draft\n");
  std::optional<Held> busy;
  std::optional<Victim> first;
  SECTION("when it replaces one") {
    box.pause_in("pre-commit");
    busy.emplace(box, approval(box.work(true, "c.txt", "busy\n")));
    first.emplace(box, approval(id));
    REQUIRE(sys::wait_until([&] { return has(first->output(), "Waiting for"); }, patience));
  }
  SECTION("when set-up is running again") {
    box.ok({"config", "set", "setup",
            R"(test ! -e deps.lock || { echo 2 > other.lock; )" + std::string(pause_here) + "}"});
    box.on_base("echo 1 > deps.lock");
    busy.emplace(box, Words{"sync", id});
  }
  box.write(box.worktree(id) / "a.txt", "corrected\n");
  const Victim second(box, approval(id));
  REQUIRE(sys::wait_until([&] { return has(second.output(), "Waiting for"); }, patience));
  box.write(box.worktree(id) / "a.txt", "unapproved\n");
  CHECK(busy->finish() == 0);
  CHECK(second.wait() == 0);
  CHECK(box.on_main("a.txt") == "corrected\n");
  CHECK(box.on_main("other.lock") == "1\n");
}

TEST_CASE("Ctrl-C on the settlement that carries an approval out withdraws it") {
  const Desk box;
  box.pause_in("check");
  const auto id = box.work(true, "a.txt", "new\n");
  box.ok({"request-approve", id, "-m", "Renew a", "--event-key", "key", "--user-request-id", "turn"});
  if (GENERATE(false, true)) box.ok({"process"});
  REQUIRE(Held(box, {"settle"}).kill(Blow::Group, SIGINT));
  CHECK(box.state(id) == "RUNNING");
}

TEST_CASE("A later edit that conflicts with the base is left as it is") {
  const Desk box;
  box.pause_in("check");
  const auto id = box.work(false, "a.txt", "draft\n2\n3\n4\n5\n");
  box.on_base("printf '1\\n2\\n3\\n4\\nbase\\n' > a.txt");
  const Held held(box, approval(id));
  box.write("a.txt", "draft\n2\n3\n4\nlater\n");
  CHECK(held.finish() == 0);
  CHECK(has(held.output(), "lack the base's change: a.txt"));
  CHECK(box.read("a.txt") == "draft\n2\n3\n4\nlater\n");
  CHECK(box.on_main("a.txt") == "draft\n2\n3\n4\nbase\n");
}

TEST_CASE("What is committed in the shared checkout during the checks stays there and under a ref") {
  const Desk box;
  box.pause_in("check");
  const auto id = box.work(false, "a.txt", "task\n");
  const Held held(box, approval(id));
  box.commit("notes.txt", "mine\n");
  const auto mine = box.git({"rev-parse", "HEAD"});
  CHECK(held.finish() == 0);
  CHECK(box.touched_since("main^") == "a.txt");
  CHECK(box.changes() == "?? notes.txt");
  CHECK(box.git({"branch", "--format=%(HEAD)%(refname:short)"}) == "*main");
  CHECK(has(held.output(), box.git({"for-each-ref", "--format=%(refname)", "--points-at", mine})));
}

TEST_CASE("A switch of branch during a hook never puts an unchecked commit there") {
  const Desk box;
  const auto start = box.tip();
  box.pause_in("pre-commit");
  box.set_check("false");
  const auto id = box.work(false, "a.txt", "task\n");
  const Held held(box, approval(id));
  box.shell("! git switch -q main 2>/dev/null; git switch -qc mine");
  CHECK(held.finish() == 1);
  CHECK(box.shell("git for-each-ref --format='%(objectname)' refs/heads | sort -u") == start);
  CHECK(box.changes() == " M a.txt");
}

TEST_CASE("A hook and a signer obey the time limit") {
  const Desk box;
  box.ok({"config", "set", "timeout", "1"});
  const auto id = box.work(true, "a.txt", "new\n");
  const bool signs = GENERATE(false, true);
  box.write_hook(signs ? "signer" : "pre-commit", "sleep 600");
  if (signs) box.shell("git config commit.gpgSign true; git config gpg.program \"$PWD/.git/hooks/signer\"");
  CHECK(has(message_of(box.returned(id)), "timed out after 1 s"));
  CHECK(box.changes(box.worktree(id)) == " M a.txt");
}

TEST_CASE("An approval cannot be withdrawn once the base has moved and can until then") {
  const Desk box;
  const auto id = box.work(true, "a.txt", "new\n");
  box.shell("cp -a repo was-repo; cp -a codex was-codex", box.root);
  std::set<std::string> endings;
  for (int step = 2;; ++step) {
    box.shell("rm -rf repo codex; cp -a was-repo repo; cp -a was-codex codex", box.root);
    auto words = approval(id);
    words.insert(words.begin(), CONTROL_ROOM_FAULTY_BINARY);
    if (sys::run(box.command(words, {.environment = {{"CONTROL_ROOM_KILL_AT", std::to_string(step)}}}))
            .status == 0)
      break;
    const bool had_landed = box.on_main("a.txt") == "new\n";
    CAPTURE(step, had_landed);
    CHECK(box.run({"cancel", id}).status == (had_landed ? 1 : 0));
    box.ok({"settle"});
    CHECK(box.state(id) == (had_landed ? "DONE" : "CANCELED"));
    CHECK(box.read("a.txt") == (had_landed ? "new\n" : original));
    CHECK(box.changes().empty());
    endings.insert(box.state(id));
  }
  CHECK(endings.size() == 2);
}

TEST_CASE("Another task's command does not wait for the checks of a crashed approval") {
  const Desk box;
  box.pause_in("check");
  const auto id = box.work(true, "a.txt", "new\n");
  const Held held(box, approval(id));
  REQUIRE(held.kill(Blow::Group));
  CHECK(box.ok({"enqueue", box.add()}).at("settled") == true);
  held.let_go();
  box.ok({"settle"});
  CHECK(box.on_main("a.txt") == "new\n");
}

}  // namespace control_room::test
