// Random requests and Git outcomes, with the queue's invariants checked after each.
#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "memory_tasks.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

using Kind = EventKind;
using enum TaskState;

constexpr unsigned task_count = 7;

bool is_dense(std::vector<std::int64_t> positions) {
  std::vector<std::int64_t> wanted(positions.size());
  std::iota(wanted.begin(), wanted.end(), 1);
  std::sort(positions.begin(), positions.end());
  return positions == wanted;
}

bool has_cycle(const MemoryTasks& tasks) {
  std::set<TaskId> free;
  for (unsigned round = 0; round < task_count; ++round) {
    for (const auto& [id, task] : tasks.tasks()) {
      const auto& needs = task.dependencies;
      if (std::all_of(needs.begin(), needs.end(), [&](TaskId other) { return free.contains(other); }))
        free.insert(id);
    }
  }
  return free.size() < task_count;
}

// The first invariant that is broken, or nothing.
std::string find_fault(MemoryTasks& tasks) {
  std::vector<std::int64_t> positions;
  int occupants = 0;
  for (const auto& [id, task] : tasks.tasks()) {
    const auto state = task.state;
    const bool at_work = state == Running || state == Review || state == Approved;
    const bool active = at_work || state == Queued || state == Blocked;
    if (active) positions.push_back(task.queue_position);
    if (task.mode == WorkspaceMode::Shared && (at_work || task.git_work == GitWork::Start)) ++occupants;
    if (active != (task.queue_position > 0)) return "only active tasks have a place";
    if ((state == Queued) != (task.queued_position > 0)) return "only queued tasks have a waiting position";
    if (task.awaiting_user && state != Running) return "only a running task awaits an answer";
    if (task.prior_state.has_value() != (state == Blocked || state == Approved))
      return "a way back is recorded";
    if (task.blocked_reason.empty() == (state == Blocked)) return "only blocked tasks have a reason";
    if (at_work && !task.has_workspace) return "a task at work has a workspace";
    const auto all_git_work = task.all_git_work();
    const auto landings = std::count_if(all_git_work.begin(), all_git_work.end(),
                                        [](const auto& each) { return each.git_work == GitWork::Land; });
    if (landings != (state == Approved || task.is_being_undone() ? 1 : 0))
      return "only approvals and undos are due to land";
    if (task.git_work == GitWork::None && !task.later_git_work.empty())
      return "later Git work waits behind present work";
    if (task.git_work == GitWork::Start && !tasks.load_unmet_dependencies(task).empty())
      return "nothing starts before its dependencies are done";
  }
  std::int64_t waiting = 0;
  for (const auto& placement : tasks.load_placements()) {
    if (placement.queued_position > 0 && placement.queued_position != ++waiting)
      return "waiting positions count up in queue order";
  }
  if (!is_dense(positions)) return "places have no gaps or repeats";
  if (occupants > 1) return "one task at most has the shared checkout";
  return has_cycle(tasks) ? "dependencies form no cycle" : "";
}

class Walk {
 public:
  explicit Walk(unsigned seed) : random_(seed) {
    for (unsigned number = 0; number < task_count; ++number) tasks.add(number % 2 == 0 ? "" : "thread");
  }

  // Says what happened.
  std::string step() {
    const auto id = any_task();
    if (below(3) == 0) return do_git_step(tasks[id]);
    const auto kind = event_specs().at(below(event_specs().size())).kind;
    // Most tasks would otherwise spend the walk canceled.
    if ((kind == Kind::Cancel || kind == Kind::Exclude) && below(5) != 0) return "idle";
    const auto payload = payload_for(kind);
    const auto before = tasks.dump();
    TaskEdits edits(tasks);
    apply(edits, {kind, id, payload}, {});
    // Dropping the ledger is how an event is rejected, however far it got.
    REQUIRE(tasks.dump() == before);
    return tasks.send(kind, id, payload);
  }

  MemoryTasks tasks;

 private:
  // The standard distributions differ between libraries, and the generator does not.
  std::size_t below(std::size_t count) { return random_() % count; }
  TaskId any_task() { return {static_cast<std::int64_t>(below(task_count)) + 1}; }

  Fields payload_for(Kind kind) {
    const auto other = any_task();
    switch (kind) {
      case Kind::Enqueue:
        return below(2) == 0 ? Fields() : Fields{{"afterTaskId", other.text()}};
      case Kind::Move:
        if (below(2) == 0) return {{"position", std::to_string(other.number)}};
        return {{below(2) == 0 ? "beforeTaskId" : "afterTaskId", other.text()}};
      case Kind::AddDependency:
      case Kind::RemoveDependency:
        return {{"dependencyTaskId", other.text()}};
      case Kind::Model:
        return whole_model();
      case Kind::Decide:
        return below(2) == 0 ? decision() : decision("low", "low", {{"supersedesDecisionId", "D001"}});
      case Kind::Block:
        return {{"reason", "No key"}};
      default:
        return {};
    }
  }

  std::string do_git_step(const Task& task) {
    const auto id = task.id;
    if (task.git_work == GitWork::Release) {
      tasks.release(id);
      return "released";
    }
    if (task.git_work == GitWork::Sync || task.git_work == GitWork::Resolve) {
      tasks.finish_git_work(id);
      return "synced";
    }
    if (task.state == Approved) return finish_approval(id);
    if (task.is_being_undone()) {
      tasks.undo(id);
      return "undone";
    }
    const bool its_turn = !tasks.find_checkout_occupant() && tasks.load_unmet_dependencies(task).empty();
    if (task.state != Queued || (task.git_work != GitWork::Start && !its_turn)) return "idle";
    tasks.start(id);
    return "started";
  }

  std::string finish_approval(TaskId id) {
    switch (below(4)) {
      case 0:
        tasks.return_approval(id);
        return "returned";
      case 1:
        tasks.conflict(id);
        return "conflicted";
      default:
        tasks.land(id, below(2) == 0 ? Kind::Approve : Kind::ApproveAndPause);
        return "landed";
    }
  }

  std::mt19937 random_;
};

}  // namespace

TEST_CASE("Random events keep the invariants of the queue") {
  std::set<std::string> seen;
  for (unsigned seed = 1; seed <= 40; ++seed) {
    Walk walk(seed);
    for (int step = 0; step < 600; ++step) {
      const auto before = walk.tasks.dump();
      const auto outcome = walk.step();
      seen.insert(outcome);
      if (const auto fault = find_fault(walk.tasks); !fault.empty()) {
        CAPTURE(seed, step, outcome, before, walk.tasks.dump());
        FAIL("Broken: " << fault);
      }
    }
  }
  // A walk that never got far would prove nothing.
  for (const char* outcome : {"landed", "returned", "conflicted", "undone", "released", "MOVED", "RESUMED",
                              "REOPENED", "CHECKOUT_BUSY", "DEPENDENCY_CYCLE", "POSITION_OUT_OF_RANGE"}) {
    CAPTURE(outcome);
    CHECK(seen.contains(outcome));
  }
}

TEST_CASE("The same events give the same answers and the same project") {
  const auto seed = GENERATE(101U, 102U, 103U);
  Walk first(seed);
  Walk second(seed);
  for (int step = 0; step < 500; ++step) REQUIRE(first.step() == second.step());
  CHECK(first.tasks.dump() == second.tasks.dump());
}

}  // namespace control_room::test
