// Commands that name several tasks, and approvals that share their checks.
#include <list>

#include "support/night.hpp"
#include "support/victim.hpp"

namespace control_room::test {
namespace {

struct Morning : Night {
  Words present(const Words& names) const {
    Words ids;
    for (const auto& name : names) {
      ids.push_back(start_isolated(name));
      write(worktree(ids.back()) / (name + ".txt"), "");
      ok({"review", ids.back(), "-m", "Add " + name});
    }
    return ids;
  }

  // It passes only once three runs have begun, so they must overlap.
  void set_meeting_check() const {
    set("check.jobs", "3");
    set("timeout", "60");
    set_check("until test $(wc -l <\"$NOTES/checked\") -ge 3; do sleep 0.05; done");
  }
};

}  // namespace

TEST_CASE_METHOD(Morning, "Approvals are checked side by side whether they are made together or one by one") {
  const auto ids = present({"one", "two", "three"});
  set_meeting_check();
  if (GENERATE(true, false)) {
    CHECK(ok({"approve", ids[0], ids[1], ids[2]}).at("completions").size() == 3);
  } else {
    std::list<Background> approvals;
    for (const auto& id : ids) approvals.emplace_back(*this, Words{"approve", id});
    for (auto& each : approvals) CHECK(each.await_exit() == 0);
  }
  CHECK(subjects().size() == 3);
  CHECK(check_runs() == 3);
  for (const auto* commit : {"main", "main~1", "main~2"})
    CHECK(has(note("checked"), git({"rev-parse", commit + std::string("^{tree}")})));
}

TEST_CASE_METHOD(Morning, "One that fails holds back only what stands on it") {
  const auto ids = present({"one", "bad", "three"});
  const auto above = queue("above", {ids[1]});
  work_ahead();
  set_check("! test -e bad.txt");
  const auto reply = refused({"approve", ids[0], ids[1], above, ids[2]});
  CHECK(reply.at("error").at("message") == "That did not work for 1 of 4: T0002.");
  CHECK(error_code(reply.at("results").at(1)) == "CHECK_FAILED");
  CHECK(subjects() == Words{"Add one", "Add three"});
  CHECK(state(ids[1]) == "REVIEW");
  CHECK(state(above) == "APPROVED");
}

TEST_CASE_METHOD(Morning, "Approving all shows the list and asks first") {
  present({"one", "two"});
  const auto answer = [&](const std::string& text) {
    auto asking = command({CONTROL_ROOM_BINARY, "approve", "--all"});
    asking.input = text;
    return sys::run(asking);
  };
  for (const auto* no : {"", "n\n", "yes please\n"}) {
    const auto declined = answer(no);
    CHECK(declined.status == 1);
    CHECK(has(declined.out, "T0002  Add two"));
    CHECK(has(declined.err, "Land these 2, in this order? [y/N]"));
  }
  CHECK(refused({"approve", "--all"}).at("reviews").size() == 2);
  CHECK(subjects().empty());
  CHECK(answer("Y\r\n").status == 0);
  CHECK(subjects() == Words{"Add one", "Add two"});
  CHECK(error_code(refused({"approve", "--all", "--yes"})) == "NOTHING_TO_REVIEW");
}

TEST_CASE_METHOD(Morning, "Approving all lands only what was reviewed") {
  const auto ids = present({"one", "two"});
  write(worktree(ids[0]) / "later.txt", "");
  CHECK(error_code(refused({"approve", "--all", "--yes"})) == "CHANGED_SINCE_REVIEW");
  CHECK(subjects() == Words{"Add two"});
}

TEST_CASE_METHOD(Morning, "A mistake in the command line approves nothing") {
  const auto ids = present({"one", "two"});
  CHECK(run({"approve", ids[0], ids[1], "-m", "One subject"}).status == 2);
  CHECK(run({"approve", ids[0], "--all"}).status == 2);
  CHECK(error_code(refused({"approve", ids[0], "T9"})) == "UNKNOWN_TASK");
  CHECK(error_code(refused({"approve", "--all", "--yes"}, {.thread = "another"})) == "NOT_PERMITTED");
  CHECK(subjects().empty());
}

TEST_CASE_METHOD(Morning, "Ctrl-C withdraws every approval that has not landed and ends their checks") {
  const auto ids = present({"one", "two"});
  set_check("name=first; test -e two.txt && name=second; echo $$ >\"$NOTES/$name\"; sleep 600");
  const Victim approval(*this, {"approve", ids[0], ids[1]});
  await_note("first");
  await_note("second");
  CHECK(approval.kill(Blow::Group, SIGINT));
  await_death("first");
  await_death("second");
  CHECK(inbox_order() == ids);
}

TEST_CASE_METHOD(Morning, "Ctrl-C also withdraws an approval that has gone back to its agent") {
  const auto repaired = queue("one", {}, logs("one"));
  work();
  commit("CHANGELOG", "Changes\ntheirs\n");
  const auto other = present({"two"}).front();
  set_check("hold check");
  const Victim approval(*this, {"approve", repaired, other});
  await_note("check");
  await_state(repaired, "RUNNING");
  CHECK(approval.kill(Blow::Group, SIGINT));
  release("check");
  work();
  CHECK(state(repaired) == "REVIEW");
}

TEST_CASE_METHOD(Night, "Enqueue and resume and cancel take several tasks") {
  const auto running = start_shared();
  const Words ids{add("One"), add("Two"), add("Three"), add("Four")};
  ok({"enqueue", ids[0], ids[1]});
  ok({"enqueue", ids[3], ids[2], ids[3], "--after", ids[0]});
  CHECK(column(ok({"queue"}).at("queue"), "taskId") == Words{running, ids[0], ids[3], ids[2], ids[1]});

  for (const auto& id : {ids[0], ids[1]}) ok({"block", id, "--reason", "Wait"});
  const auto partly = run({"resume", ids[0], ids[2], ids[1]});
  CHECK(partly.status == 1);
  CHECK(has(partly.out, "T0004 is QUEUED"));
  CHECK(state(ids[1]) == "QUEUED");

  for (int times = 0; times < 2; ++times)
    CHECK(
        ok({"cancel", ids[0], ids[1], "--event-key", "both"}).at("results").at(1).at("result").at("action") ==
        "CANCELED");
}

TEST_CASE_METHOD(Night, "A task enqueued as isolated waits its turn and then starts in a worktree") {
  const auto first = start_shared();
  const Words ids{add("Apart"), add("Shared")};
  ok({"enqueue", ids[0], "--isolated"});
  ok({"enqueue", ids[1]});
  ok({"block", ids[0], "--reason", "Wait"});
  ok({"resume", ids[0]});
  CHECK(state(ids[0]) == "QUEUED");
  ok({"cancel", first});
  CHECK(task(ids[0]).at("workspacePath") == worktree(ids[0]).string());
  CHECK(task(ids[1]).at("workspacePath") == repo.string());
}

}  // namespace control_room::test
