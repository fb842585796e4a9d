// An approval can be taken back until the base moves, and never costs an edit that was made since.
#include <set>

#include "approval/desk.hpp"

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
