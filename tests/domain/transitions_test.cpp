// Every kind of event in every state. The table is kept apart from the one that the rules use.
#include <algorithm>

#include "memory_tasks.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

using Kind = EventKind;
using enum TaskState;

// A state, with the history that the rules care about.
enum Situation {
  planning,
  queued,
  running,
  running_isolated,
  review,
  approved,
  paused,
  done,
  blocked_waiting,
  blocked_running,
  blocked_in_review,
  canceled,
};

TaskId add_task(MemoryTasks& tasks, Situation situation) {
  const auto id = tasks.add();
  if (situation == canceled) tasks.send(Kind::Cancel, id);
  if (situation == planning || situation == canceled) return id;
  tasks.send(situation == running_isolated ? Kind::RunIsolated : Kind::Enqueue, id);
  if (situation != queued && situation != blocked_waiting) tasks.start(id);
  if (situation == review || situation == blocked_in_review) tasks.send(Kind::Review, id);
  if (situation >= blocked_waiting) tasks.send(Kind::Block, id, {{"reason", "No key"}});
  if (situation == approved || situation == paused || situation == done) tasks.send(Kind::Approve, id);
  if (situation == paused) tasks.land(id, Kind::ApproveAndPause);
  if (situation == done) tasks.land(id);
  return id;
}

struct Outcome {
  std::vector<Situation> from;
  std::string action;
  std::optional<TaskState> to;  // nothing if the state stays
};

// A situation that a rule does not list refuses the event.
struct Rule {
  Kind kind;
  Fields payload;
  std::vector<Outcome> outcomes;
};

// clang-format off
std::vector<Rule> rules() {
  const Fields other{{"dependencyTaskId", "T0001"}};
  const std::vector<Situation> open{planning, queued, running, running_isolated, review};
  const std::vector<Situation> working{running, running_isolated, review};
  return {
    {Kind::Enqueue, {}, {{{planning, blocked_waiting}, "ENQUEUED", Queued}, {{queued}, "REENQUEUED"}}},
    {Kind::Plan, {}, {{{queued, blocked_waiting}, "RETURNED_TO_PLANNING", Planning}}},
    {Kind::Run, {}, {{{planning}, "RUN_NOW_ENQUEUED", Queued}, {{queued}, "RUN_NOW_PRIORITIZED"},
                     {{running, running_isolated}, "RUN_NOW_ALREADY_ACTIVE"}}},
    {Kind::RunIsolated, {}, {{{planning, queued}, "RUN_ISOLATED_REQUESTED", Queued},
                             {{running_isolated}, "RUN_ISOLATED_ALREADY_ACTIVE"}}},
    {Kind::Move, {{"position", "1"}}, {{{queued}, "MOVED"}}},
    {Kind::AddDependency, other, {{{planning, queued, paused, blocked_waiting}, "DEPENDENCY_ADDED"}}},
    {Kind::RemoveDependency, other, {{{planning, queued, paused, blocked_waiting, blocked_running, blocked_in_review},
                                      "DEPENDENCY_ALREADY_ABSENT"},
                                     {{running, running_isolated, review, approved}, "DEPENDENCY_ALREADY_ABSENT"}}},
    {Kind::Ask, {}, {{{running, running_isolated}, "USER_INPUT_REQUESTED"}}},
    {Kind::Answered, {}, {{{running, running_isolated}, "USER_INPUT_ALREADY_RECEIVED"}}},
    {Kind::Model, whole_model(), {{open, "MENTAL_MODEL_RECORDED"}}},
    {Kind::Decide, decision(), {{open, "DECISION_RECORDED"}}},
    {Kind::Review, {}, {{{running, running_isolated}, "REVIEW_READY", Review}, {{review}, "REVIEW_ALREADY_RECORDED"}}},
    {Kind::Rework, {}, {{{review, approved}, "REWORK_STARTED", Running}, {{running, running_isolated}, "REWORK_ALREADY_STARTED"}}},
    {Kind::Approve, {}, {{working, "APPROVED", Approved}, {{approved}, "APPROVED"}, {{done}, "APPROVAL_ALREADY_RECORDED"}}},
    {Kind::ApproveAndPause, {}, {{working, "APPROVED", Approved}, {{approved}, "APPROVED"},
                                 {{paused}, "APPROVAL_ALREADY_RECORDED"}}},
    {Kind::Cancel, {}, {{open, "CANCELED", Canceled},
                        {{approved, paused, blocked_waiting, blocked_running, blocked_in_review}, "CANCELED", Canceled},
                        {{canceled}, "CANCELLATION_ALREADY_RECORDED"}}},
    {Kind::Exclude, {}, {{{planning, queued}, "CANCELED", Canceled}, {{canceled}, "CANCELLATION_ALREADY_RECORDED"}}},
    {Kind::Block, {{"reason", "No key"}}, {{{queued, running, running_isolated, review, approved}, "BLOCKED", Blocked},
                                           {{blocked_waiting, blocked_running, blocked_in_review}, "BLOCK_ALREADY_RECORDED"}}},
    {Kind::Resume, {}, {{{paused}, "RESUMED", Planning}, {{blocked_waiting}, "RESUMED", Queued},
                        {{blocked_running}, "RESUMED", Running}, {{blocked_in_review}, "RESUMED", Review}}},
    {Kind::Reopen, {}, {{{done, canceled}, "REOPENED", Planning}}},
    {Kind::Sync, {}, {{working, "SYNCED"}}},
    {Kind::Resolve, {{"path", "a.txt"}}, {{working, "RESOLVED"}}},
    {Kind::Card, {{"goal", "Log it"}}, {{open, "CARD_RECORDED"},
                                        {{paused, blocked_waiting, blocked_running, blocked_in_review}, "CARD_RECORDED"}}},
    {Kind::Undo, {}, {{{paused, done}, "UNDO_RECORDED"}}},
  };
}
// clang-format on

Outcome expected_of(const Rule& rule, Situation situation) {
  for (const auto& outcome : rule.outcomes) {
    if (std::find(outcome.from.begin(), outcome.from.end(), situation) != outcome.from.end()) return outcome;
  }
  return {{}, "WRONG_STATE"};
}

}  // namespace

TEST_CASE("Each event in each state has its one outcome") {
  REQUIRE(rules().size() == event_specs().size());
  for (const auto& rule : rules()) {
    for (int number = planning; number <= canceled; ++number) {
      const auto situation = static_cast<Situation>(number);
      MemoryTasks tasks;
      tasks.add();
      const auto id = add_task(tasks, situation);
      const auto state = tasks[id].state;
      const auto before = tasks.dump();
      const auto expected = expected_of(rule, situation);
      INFO(spec_of(rule.kind).name << " sent to T0002 of\n" << before);

      CHECK(tasks.send(rule.kind, id, rule.payload) == expected.action);
      CHECK(name_of(tasks[id].state) == name_of(expected.to.value_or(state)));
      if (expected.action.find("ALREADY") != std::string::npos) CHECK(tasks.dump() == before);
    }
  }
}

TEST_CASE("Every event refuses a task that does not exist") {
  MemoryTasks tasks;
  tasks.add();
  for (const auto& rule : rules()) CHECK(tasks.send(rule.kind, {2}, rule.payload) == "UNKNOWN_TASK");
}

TEST_CASE("Run now needs the shared checkout and isolation does not") {
  const auto other = GENERATE(running, review, approved, running_isolated, blocked_running, paused, done);
  const bool busy = other == running || other == review || other == approved;
  MemoryTasks tasks;
  add_task(tasks, other);
  INFO(tasks.dump());
  CHECK(tasks.send(Kind::RunIsolated, tasks.add()) == "RUN_ISOLATED_REQUESTED");
  CHECK(tasks.send(Kind::Run, tasks.add()) == (busy ? "CHECKOUT_BUSY" : "RUN_NOW_ENQUEUED"));
}

TEST_CASE("Resuming never makes a second occupant of the shared checkout") {
  MemoryTasks tasks;
  const auto blocked = add_task(tasks, GENERATE(blocked_running, blocked_in_review));
  const auto next = tasks.add();
  REQUIRE(tasks.send(Kind::Run, next) == "RUN_NOW_ENQUEUED");
  tasks.send(Kind::Resume, blocked);
  CHECK(tasks[next].occupies_checkout());
  CHECK_FALSE(tasks[blocked].occupies_checkout());
}

TEST_CASE("Only a done dependency lets a task run now") {
  const auto other = GENERATE(planning, queued, running_isolated, paused, blocked_waiting, done);
  const auto kind = GENERATE(Kind::Run, Kind::RunIsolated);
  MemoryTasks tasks;
  const auto first = add_task(tasks, other);
  const auto id = tasks.add();
  tasks.send(Kind::AddDependency, id, {{"dependencyTaskId", first.text()}});
  INFO(tasks.dump());
  CHECK((tasks.send(kind, id) == "DEPENDENCIES_PENDING") == (other != done));
}

TEST_CASE("An obstacle in the repository rejects a run") {
  MemoryTasks tasks;
  const auto kind = GENERATE(Kind::Run, Kind::RunIsolated);
  CHECK(tasks.send(kind, tasks.add(), {}, {.start_obstacle = "a merge is in progress"}) == "CANNOT_START");
}

TEST_CASE("A dependency may not be the task itself or canceled or close a cycle") {
  MemoryTasks tasks;
  for (int count = 0; count < 5; ++count) tasks.add();
  tasks.send(Kind::Cancel, {5});
  const auto depend = [&](int task, int on) {
    return tasks.send(Kind::AddDependency, {task}, {{"dependencyTaskId", TaskId{on}.text()}});
  };
  CHECK(depend(1, 3) == "DEPENDENCY_ADDED");
  CHECK(depend(1, 2) == "DEPENDENCY_ADDED");
  CHECK(depend(2, 4) == "DEPENDENCY_ADDED");
  CHECK(depend(3, 4) == "DEPENDENCY_ADDED");  // a diamond is no cycle
  CHECK(depend(1, 2) == "DEPENDENCY_ALREADY_PRESENT");
  CHECK(depend(2, 1) == "DEPENDENCY_CYCLE");
  CHECK(depend(4, 1) == "DEPENDENCY_CYCLE");
  CHECK(depend(1, 1) == "INVALID_ARGUMENT");
  CHECK(depend(1, 5) == "DEPENDENCY_CANCELED");
  CHECK(depend(1, 6) == "UNKNOWN_TASK");
  CHECK(to_texts(tasks[{1}].dependencies) == std::vector<std::string>{"T0002", "T0003"});
}

TEST_CASE("A failed approval returns the task to where it came from") {
  const auto from = GENERATE(running, review);
  MemoryTasks tasks;
  const auto id = add_task(tasks, from);
  const auto before = tasks.dump();
  tasks.send(Kind::Approve, id);
  tasks.return_approval(id);
  CHECK(tasks.dump() == before);
}

TEST_CASE("A conflict blocks a task from running and resuming it asks for a sync") {
  MemoryTasks tasks;
  const auto id = add_task(tasks, review);
  tasks.send(Kind::Approve, id);
  tasks.conflict(id);
  CHECK(tasks[id].state == Blocked);
  CHECK(tasks[id].prior_state == Running);
  tasks.send(Kind::Resume, id);
  CHECK(tasks[id].state == Running);
  CHECK(tasks[id].git_work == GitWork::Sync);
}

TEST_CASE("The wait for an answer ends with any change of state") {
  MemoryTasks tasks;
  const auto id = add_task(tasks, running);
  tasks.send(Kind::Ask, id);
  CHECK(tasks.send(Kind::Ask, id) == "USER_INPUT_ALREADY_REQUESTED");
  REQUIRE(tasks[id].awaiting_user);
  tasks.send(GENERATE(Kind::Answered, Kind::Review, Kind::Approve, Kind::Block, Kind::Cancel), id);
  CHECK_FALSE(tasks[id].awaiting_user);
}

TEST_CASE("A commit subject may not repeat the name or the title") {
  MemoryTasks tasks;
  const auto id = add_task(tasks, running);
  for (const char* subject : {"Audit log", "audit LOG", "T0001 - Audit log", "🔴 T0001 - Audit log"}) {
    for (const auto kind : {Kind::Review, Kind::Approve, Kind::ApproveAndPause})
      CHECK(tasks.send(kind, id, {{"commitMessage", subject}}) == "INVALID_ARGUMENT");
  }
  CHECK(tasks.send(Kind::Approve, id, {{"commitMessage", "Add an audit log"}}) == "APPROVED");
}

}  // namespace control_room::test
