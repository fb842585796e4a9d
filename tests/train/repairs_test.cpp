// Conflicts and failures that show only after a review go back to the agent.
#include "support/night.hpp"

namespace control_room::test {

TEST_CASE_METHOD(Night,
                 "A night of tasks that all add to one changelog lands with no check and no conflict") {
  set_check();
  set("work.retries", "0");
  Words ids;
  for (const std::string name : {"a1", "a2", "a3", "b1", "b2", "b3"})
    ids.push_back(queue(name, name == "a2" || name == "a3" ? Words{ids.back()} : Words{}, logs(name)));
  const auto jobs = GENERATE(1, 4);
  const auto events = work_ahead(std::to_string(jobs));

  const auto order = inbox_order();
  REQUIRE(order.size() == ids.size());
  CHECK(std::count_if(events.begin(), events.end(),
                      [](const Json& each) { return each.at("event") == "review"; }) == 6);
  std::string changelog = "Changes\n";
  for (const auto& id : order) {
    CHECK(need(id).at("train").at("status") == "ready");
    CHECK(turns(id) <= (jobs == 1 ? 2 : 6));
    changelog += task(id).at("semanticName").get<std::string>() + "\n";
  }
  const auto runs = check_runs();
  ok({"approve", "--all", "--yes"});
  CHECK(check_runs() == runs);
  CHECK(on_main("CHANGELOG") == changelog);
  CHECK(subjects().size() == ids.size());
}

TEST_CASE_METHOD(Night, "With no conflict a task costs at most two check runs over a night and its morning") {
  set_check();
  Words ids;
  for (const std::string name : {"a1", "a2", "b1", "b2", "b3"})
    ids.push_back(queue(name, name == "a2" ? Words{ids.back()} : Words{}));
  work_ahead("3");
  const auto runs = check_runs();
  CHECK(runs <= 2 * ids.size());
  for (const auto& id : inbox_order()) ok({"approve", id});
  CHECK(check_runs() == runs);
}

TEST_CASE_METHOD(Night,
                 "A failure that needs two tasks goes to the later one's agent on top of the earlier") {
  set_check("! test -e one.txt -a -e two.txt -a ! -e fix.txt || { echo They clash; exit 1; }");
  set("work.retries", "0");
  const auto first = queue("one");
  const auto second =
      queue("two", {}, "if test -e one.txt; then touch fix.txt; echo 'Subject: Fix the clash'; exit; fi");
  work();
  CHECK(need(second).at("train").at("failedCheck") == "test");
  CHECK(turns(second) == 1);

  const auto events = work_ahead();
  CHECK(has(prompt(second, 2), "They clash"));
  CHECK(events.back().at("event") == "review");
  CHECK(need(second).at("commitMessage") == "Add two");
  CHECK(has(need(second).at("text"), "Made two"));
  CHECK(task(second).at("standsOn") == Json{first});
  CHECK(changed_files(second) == Json{"fix.txt", "two.txt"});
}

TEST_CASE_METHOD(Night, "Without --ahead a conflict with another review waits until that has landed") {
  const auto first = queue("one", {}, logs("one"));
  const auto second = queue("two", {}, logs("two"));
  work();
  CHECK(has(run({"inbox"}).out, "conflicts with T0001 in CHANGELOG"));
  ok({"approve", first});
  CHECK(column(work(), "event") == Words{"started"});
  CHECK(turns(second) == 2);
  ok({"approve", second});
  CHECK(on_main("CHANGELOG") == "Changes\none\ntwo\n");
}

TEST_CASE_METHOD(Night,
                 "Approvals that conflict land by themselves once their agents have kept the same change") {
  for (const std::string name : {"one", "two", "three"}) queue(name, {}, logs(name));
  work();
  const auto reply = refused({"approve", "--all", "--yes"});
  CHECK(has(reply.at("results").at(1).at("error").at("hint"), "gone back to its agent"));
  CHECK(state("T0002") == "RUNNING");
  work({"--jobs", "3"});
  CHECK(on_main("CHANGELOG") == "Changes\none\ntwo\nthree\n");
  CHECK(subjects() == Words{"Add one", "Add two", "Add three"});
  CHECK(turns("T0003") == 2);
}

TEST_CASE_METHOD(Night, "An approval does not outlive a repair that changes anything else") {
  const std::string more = GENERATE("echo more >>CHANGELOG", "echo more >>a.txt", "chmod +x CHANGELOG",
                                    "printf 'one\\nChanges\\ntheirs\\n' >CHANGELOG");
  const auto id = queue("one", {}, logs("one") + "\nif test $TURN = 2; then " + more + "; fi");
  work();
  commit("CHANGELOG", "Changes\ntheirs\n");
  refused({"approve", id});
  CHECK(work().back().at("event") == "review");
  CHECK(state(id) == "REVIEW");
  CHECK(on_main("one.txt") == "<missing>");
}

TEST_CASE_METHOD(Night, "Blocking or reworking a task that is being repaired withdraws its approval") {
  const auto id = queue("one", {}, logs("one"));
  work();
  commit("CHANGELOG", "Changes\ntheirs\n");
  refused({"approve", id});
  if (GENERATE(true, false)) {
    ok({"block", id, "--reason", "Wait"});
    ok({"resume", id});
  } else {
    ok({"rework", id});
  }
  work();
  CHECK(state(id) == "REVIEW");
}

TEST_CASE_METHOD(Night, "A check that fails at approval goes to the agent") {
  set_check("! test -e one.txt -a -e strict.txt -a ! -e fix.txt");
  const auto id = queue("one", {}, "if test -e strict.txt; then touch fix.txt; fi");
  work();
  commit("strict.txt", "");
  CHECK(error_code(refused({"approve", id})) == "CHECK_FAILED");
  work();
  CHECK(state(id) == "REVIEW");
  CHECK(changed_files(id) == Json{"fix.txt", "one.txt"});
}

TEST_CASE_METHOD(Night, "A live runner follows a base that is moved by hand") {
  set_check();
  const auto id = queue("one", {}, logs("one"));
  const Background runner(*this, {"work"});
  await_state(id, "REVIEW");
  commit("CHANGELOG", "Changes\ntheirs\n");
  await("the repair", [&] { return turns(id) == 2 && state(id) == "REVIEW"; });
  commit("other.txt", "");
  await("the check", [&] { return need(id).at("train").at("status") == "ready"; });
  CHECK(turns(id) == 2);
}

TEST_CASE_METHOD(Night,
                 "A conflict with a base that moved during the turn is not counted against the retries") {
  set("work.retries", "0");
  const auto id = queue("one", {},
                        logs("one") +
                            "\nif test $TURN = 1; then cd \"$CONTROL_ROOM_PROJECT_ROOT\"; echo theirs "
                            ">>CHANGELOG; git commit -qam Theirs; fi");
  work();
  CHECK(state(id) == "REVIEW");
  CHECK(turns(id) == 2);
}

TEST_CASE_METHOD(Night, "A base that fails by itself costs one turn and blocks nothing") {
  set_check("! test -e broken.txt");
  const Words ids{queue("one"), queue("two"), queue("three")};
  work_ahead();
  commit("broken.txt", "");
  work_ahead();
  CHECK(turns(ids[0]) + turns(ids[1]) + turns(ids[2]) == 4);
  CHECK(has(run({"inbox"}).out, "the base fails by itself"));
  git({"revert", "--no-edit", "HEAD"});
  ok({"approve", "--all", "--yes"});
  for (const auto& id : ids) CHECK(state(id) == "DONE");
}

TEST_CASE_METHOD(Night, "A canceled task's line leaves the changelog of the task above it with no turn") {
  Words ids;
  for (const std::string name : {"one", "two", "three"}) ids.push_back(queue(name, {}, logs(name)));
  work_ahead();
  const auto before = turns(ids[2]);
  ok({"cancel", ids[1]});
  CHECK(has(run({"inbox"}).out, "what it stood on has changed"));
  work();
  CHECK(turns(ids[2]) == before);
  ok({"approve", "--all", "--yes"});
  CHECK(on_main("CHANGELOG") == "Changes\none\nthree\n");
}

TEST_CASE_METHOD(Night, "A formatting hook has had its say before the morning") {
  set_check();
  write_hook("pre-commit",
             "for file in $(git diff --cached --name-only); do sed 's/  */ /g' $file >$file.new; mv "
             "$file.new $file; git add $file; done");
  queue("two", {queue("one", {}, "echo 'a  = 1' >code")}, "echo 'b  = 2' >>code");
  work_ahead();
  const auto runs = check_runs();
  ok({"approve", "--all", "--yes"});
  CHECK(on_main("code") == "a = 1\nb = 2\n");
  CHECK(check_runs() == runs);
}

TEST_CASE_METHOD(Night, "Without checks no hook runs before an approval") {
  write_hook("pre-commit", script("note hook ran"));
  queue("one");
  work();
  CHECK(note("hook") == "<missing>");
}

TEST_CASE_METHOD(Night, "The inbox says when an agent changed nothing") {
  enqueue("idle", "echo Nothing to do");
  work();
  CHECK(has(run({"inbox"}).out, "its agent changed nothing"));
}

}  // namespace control_room::test
