#include "support/workshop.hpp"

namespace control_room::test {
namespace {

struct Fleet : Workshop {
  Words enqueue_for(const std::string& agent, int count) const {
    Words ids;
    for (int at = 0; at < count; ++at) {
      ids.push_back(ok({"add", "Job " + agent, "--agent", agent, "--goal", "Do it"}).at("task").at("taskId"));
      ok({"enqueue", ids.back()});
    }
    return ids;
  }
};

std::ptrdiff_t count_events(const std::vector<Json>& events, const char* kind) {
  return std::count_if(events.begin(), events.end(),
                       [&](const Json& each) { return each.at("event") == kind; });
}

}  // namespace

TEST_CASE_METHOD(Fleet,
                 "An agent that exits with 75 is paused while others carry on and the user is told once") {
  set_agent("limited", "test -e \"$NOTES/other\" || { echo Usage limit; exit 75; }; touch done.txt");
  set_script("notify", "note told \"$(cat)\"");
  const auto ids = enqueue_for("limited", 3);
  const auto other = enqueue("other", "sleep 0.3; cr status T2 --json >\"$NOTES/other\"");
  const auto events = work({"--jobs", "2"});

  CHECK(count_events(events, "paused") == 1);
  CHECK(count_events(events, "blocked") == 0);
  CHECK(has(note("other"),
            "the agent limited is paused and `work` will try it again: The agent exited with status 75. "
            "Usage limit"));
  CHECK(has(note("told"), "\"event\":\"paused\""));
  for (const auto& id : ids) CHECK(state(id) == "REVIEW");
}

TEST_CASE_METHOD(Fleet, "Several tasks in a row that fail with no change are an outage") {
  set_agent("spent", "note tries x; test $(wc -l <\"$NOTES/tries\") -gt 3 || exit 1; touch done.txt");
  const auto ids = enqueue_for("spent", 5);
  CHECK(count_events(work(), "paused") == 1);
  for (const auto& id : ids) CHECK(state(id) == "REVIEW");
}

TEST_CASE_METHOD(
    Fleet, "Tasks that fail for reasons of their own are blocked once the agent has worked for another") {
  set_agent("picky", "test $CONTROL_ROOM_TASK = T0004 || exit 1; touch done.txt");
  const auto ids = enqueue_for("picky", 4);
  work();
  CHECK(column(ok({"queue"}).at("queue"), "state") == Words{"BLOCKED", "BLOCKED", "BLOCKED", "REVIEW"});
}

TEST_CASE_METHOD(Fleet, "Failures that leave a change are the tasks' own") {
  set_agent("sloppy", "touch half.txt; exit 1");
  enqueue_for("sloppy", 4);
  CHECK(count_events(work(), "blocked") == 4);
}

TEST_CASE_METHOD(
    Fleet, "A runner that is to exit when idle gives up on a lasting outage and a new one tries at once") {
  set_agent("down", "test -e \"$NOTES/up\" || exit 75; touch done.txt");
  const auto ids = enqueue_for("down", 2);
  const auto gave_up = run({"work", "--until-idle"});
  CHECK(gave_up.status == 1);
  CHECK(has(gave_up.err, "The agent down cannot work for now"));
  CHECK(turns(ids[0]) == 3);
  CHECK(ok({"inbox"}).at("pausedAgents").at(0).at("agent") == "down");
  CHECK(task(ids[0]).at("waits").at(0).at("reason") == "outage");
  CHECK(state(ids[1]) == "QUEUED");
  write(root / "notes/up", "");
  work();
  CHECK(state(ids[1]) == "REVIEW");
}

TEST_CASE_METHOD(Fleet, "An ordinary failure after an outage is the task's own") {
  set_agent("mixed", "test $TURN = 1 && exit 75; exit 1");
  const auto ids = enqueue_for("mixed", 1);
  work();
  CHECK(state(ids[0]) == "BLOCKED");
}

}  // namespace control_room::test
