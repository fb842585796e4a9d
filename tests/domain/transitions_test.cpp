// Every kind of event in every state. The table is kept apart from the one that the rules use.
#include <algorithm>

#include "memory_records.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

using Kind = EventKind;
using enum TaskState;

// A state, with the history that the rules care about.
enum Standing {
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

TaskId add_task(MemoryRecords& records, Standing standing) {
  const auto id = records.add();
  if (standing == canceled) records.send(Kind::Cancel, id);
  if (standing == planning || standing == canceled) return id;
  records.send(standing == running_isolated ? Kind::RunIsolated : Kind::Enqueue, id);
  if (standing != queued && standing != blocked_waiting) records.start(id);
  if (standing == review || standing == blocked_in_review) records.send(Kind::Review, id);
  if (standing >= blocked_waiting) records.send(Kind::Block, id, {{"reason", "No key"}});
  if (standing == approved || standing == paused || standing == done) records.send(Kind::Approve, id);
  if (standing == paused) records.land(id, Kind::ApproveAndPause);
  if (standing == done) records.land(id);
  return id;
}

struct Outcome {
  std::vector<Standing> from;
  std::string action;
  std::optional<TaskState> to;  // nothing if the state stays
};

// A standing that a rule does not list refuses the event.
struct Rule {
  Kind kind;
  Fields payload;
  std::vector<Outcome> outcomes;
};

// clang-format off
std::vector<Rule> rules() {
  const Fields other{{"dependencyTaskId", "T0001"}};
  const std::vector<Standing> open{planning, queued, running, running_isolated, review};
  const std::vector<Standing> working{running, running_isolated, review};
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
                                      "DEPENDENCY_ALREADY_ABSENT"}}},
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
  };
}
// clang-format on

Outcome expected_of(const Rule& rule, Standing standing) {
  for (const auto& outcome : rule.outcomes) {
    if (std::find(outcome.from.begin(), outcome.from.end(), standing) != outcome.from.end()) return outcome;
  }
  return {{}, "WRONG_STATE"};
}

}  // namespace

TEST_CASE("Each event in each state has its one outcome") {
  REQUIRE(rules().size() == event_specs().size());
  for (const auto& rule : rules()) {
    for (int number = planning; number <= canceled; ++number) {
      const auto standing = static_cast<Standing>(number);
      MemoryRecords records;
      records.add();
      const auto id = add_task(records, standing);
      const auto state = records[id].state;
      const auto before = records.dump();
      const auto expected = expected_of(rule, standing);
      INFO(spec_of(rule.kind).name << " sent to T0002 of\n" << before);

      CHECK(records.send(rule.kind, id, rule.payload) == expected.action);
      CHECK(name_of(records[id].state) == name_of(expected.to.value_or(state)));
      if (expected.action.find("ALREADY") != std::string::npos) CHECK(records.dump() == before);
    }
  }
}

TEST_CASE("Every event refuses a task that does not exist") {
  MemoryRecords records;
  records.add();
  for (const auto& rule : rules()) CHECK(records.send(rule.kind, {2}, rule.payload) == "UNKNOWN_TASK");
}

TEST_CASE("Run now needs the shared checkout and isolation does not") {
  const auto other = GENERATE(running, review, approved, running_isolated, blocked_running, paused, done);
  const bool busy = other == running || other == review || other == approved;
  MemoryRecords records;
  add_task(records, other);
  INFO(records.dump());
  CHECK(records.send(Kind::RunIsolated, records.add()) == "RUN_ISOLATED_REQUESTED");
  CHECK(records.send(Kind::Run, records.add()) == (busy ? "CHECKOUT_BUSY" : "RUN_NOW_ENQUEUED"));
}

TEST_CASE("Resuming never makes a second occupant of the shared checkout") {
  MemoryRecords records;
  const auto blocked = add_task(records, GENERATE(blocked_running, blocked_in_review));
  const auto next = records.add();
  REQUIRE(records.send(Kind::Run, next) == "RUN_NOW_ENQUEUED");
  records.send(Kind::Resume, blocked);
  CHECK(records[next].occupies_checkout());
  CHECK_FALSE(records[blocked].occupies_checkout());
}

TEST_CASE("Only a done dependency lets a task run now") {
  const auto other = GENERATE(planning, queued, running_isolated, paused, blocked_waiting, done);
  const auto kind = GENERATE(Kind::Run, Kind::RunIsolated);
  MemoryRecords records;
  const auto first = add_task(records, other);
  const auto id = records.add();
  records.send(Kind::AddDependency, id, {{"dependencyTaskId", first.text()}});
  INFO(records.dump());
  CHECK((records.send(kind, id) == "DEPENDENCIES_PENDING") == (other != done));
}

TEST_CASE("An obstacle in the repository rejects a run") {
  MemoryRecords records;
  const auto kind = GENERATE(Kind::Run, Kind::RunIsolated);
  CHECK(records.send(kind, records.add(), {}, {.start_obstacle = "a merge is in progress"}) ==
        "CANNOT_START");
}

TEST_CASE("A dependency may not be the task itself or canceled or close a cycle") {
  MemoryRecords records;
  for (int count = 0; count < 5; ++count) records.add();
  records.send(Kind::Cancel, {5});
  const auto depend = [&](int task, int on) {
    return records.send(Kind::AddDependency, {task}, {{"dependencyTaskId", TaskId{on}.text()}});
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
  CHECK(to_texts(records[{1}].dependencies) == std::vector<std::string>{"T0002", "T0003"});
}

TEST_CASE("A failed approval returns the task to where it came from") {
  const auto from = GENERATE(running, review);
  MemoryRecords records;
  const auto id = add_task(records, from);
  const auto before = records.dump();
  records.send(Kind::Approve, id);
  records.give_back(id);
  CHECK(records.dump() == before);
}

TEST_CASE("A conflict blocks a task from running and resuming it asks for a sync") {
  MemoryRecords records;
  const auto id = add_task(records, review);
  records.send(Kind::Approve, id);
  records.conflict(id);
  CHECK(records[id].state == Blocked);
  CHECK(records[id].prior_state == Running);
  records.send(Kind::Resume, id);
  CHECK(records[id].state == Running);
  CHECK(records[id].duty == Duty::Sync);
}

TEST_CASE("The wait for an answer ends with any change of state") {
  MemoryRecords records;
  const auto id = add_task(records, running);
  records.send(Kind::Ask, id);
  CHECK(records.send(Kind::Ask, id) == "USER_INPUT_ALREADY_REQUESTED");
  REQUIRE(records[id].awaiting_user);
  records.send(GENERATE(Kind::Answered, Kind::Review, Kind::Approve, Kind::Block, Kind::Cancel), id);
  CHECK_FALSE(records[id].awaiting_user);
}

TEST_CASE("A commit subject may not repeat the name or the title") {
  MemoryRecords records;
  const auto id = add_task(records, running);
  for (const char* subject : {"Audit log", "audit LOG", "T0001 - Audit log", "🔴 T0001 - Audit log"}) {
    for (const auto kind : {Kind::Review, Kind::Approve, Kind::ApproveAndPause})
      CHECK(records.send(kind, id, {{"commitMessage", subject}}) == "INVALID_ARGUMENT");
  }
  CHECK(records.send(Kind::Approve, id, {{"commitMessage", "Add an audit log"}}) == "APPROVED");
}

}  // namespace control_room::test
