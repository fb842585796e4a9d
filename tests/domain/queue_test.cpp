#include "memory_tasks.hpp"
#include "support/catch.hpp"

namespace control_room::test {
namespace {

using Kind = EventKind;

// T0001 runs, T0003 is blocked, T0006 is in planning, and the rest wait.
MemoryTasks mixed_queue() {
  MemoryTasks tasks;
  for (int count = 0; count < 5; ++count) tasks.add_queued();
  tasks.add();
  tasks.start({1});
  tasks.send(Kind::Block, {3}, {{"reason", "No key"}});
  return tasks;
}

}  // namespace

TEST_CASE("Each request leaves the queue in the order that it asks for") {
  struct Row {
    Kind kind;
    int task;
    Fields payload;
    std::string order;
  };
  const std::vector<Row> rows{
      {Kind::Enqueue, 6, {}, "(1) 2 (3) 4 5 6"},
      {Kind::Enqueue, 2, {}, "(1) (3) 4 5 2"},
      {Kind::Enqueue, 3, {}, "(1) 2 4 5 3"},
      {Kind::Enqueue, 6, {{"afterTaskId", "T0002"}}, "(1) 2 6 (3) 4 5"},
      {Kind::Enqueue, 6, {{"afterTaskId", "T0001"}}, "(1) 6 2 (3) 4 5"},
      {Kind::Enqueue, 3, {{"afterTaskId", "T0004"}}, "(1) 2 4 3 5"},
      {Kind::Move, 5, {{"first", "true"}}, "(1) 5 2 (3) 4"},
      {Kind::Move, 5, {{"position", "2"}}, "(1) 2 (3) 5 4"},
      {Kind::Move, 2, {{"position", "2"}}, "(1) (3) 4 2 5"},
      {Kind::Move, 2, {{"position", "3"}}, "(1) (3) 4 5 2"},
      {Kind::Move, 5, {{"beforeTaskId", "T0004"}}, "(1) 2 (3) 5 4"},
      {Kind::Move, 2, {{"beforeTaskId", "T0005"}}, "(1) (3) 4 2 5"},
      {Kind::Move, 2, {{"afterTaskId", "T0005"}}, "(1) (3) 4 5 2"},
      {Kind::RunIsolated, 5, {}, "(1) 5 2 (3) 4"},
      {Kind::Plan, 2, {}, "(1) (3) 4 5"},
      {Kind::Cancel, 1, {}, "2 (3) 4 5"},
      {Kind::Exclude, 4, {}, "(1) 2 (3) 5"},
      {Kind::Block, 4, {{"reason", "No key"}}, "(1) 2 (3) (4) 5"},
      {Kind::Resume, 3, {}, "(1) 2 3 4 5"},
      {Kind::AddDependency, 2, {{"dependencyTaskId", "T0005"}}, "(1) 2 (3) 4 5"},
  };
  for (const auto& [kind, task, payload, order] : rows) {
    auto tasks = mixed_queue();
    const auto action = tasks.send(kind, {task}, payload);
    CAPTURE(spec_of(kind).name, task, action);
    CHECK(tasks.order() == order);
  }
}

TEST_CASE("A move needs one destination that is in the queue") {
  auto tasks = mixed_queue();
  CHECK(tasks.send(Kind::Move, {2}, {{"position", "4"}}) == "POSITION_OUT_OF_RANGE");
  CHECK(tasks.send(Kind::Move, {2}, {{"beforeTaskId", "T0002"}}) == "INVALID_ARGUMENT");
  CHECK(tasks.send(Kind::Move, {2}, {{"afterTaskId", "T0006"}}) == "WRONG_STATE");
  CHECK(tasks.send(Kind::Move, {2}, {{"afterTaskId", "T0007"}}) == "UNKNOWN_TASK");
  CHECK(tasks.send(Kind::Move, {2}) == "USAGE");
  CHECK(tasks.send(Kind::Move, {2}, {{"first", "true"}, {"position", "2"}}) == "USAGE");
}

TEST_CASE("A queue reports only the places that changed") {
  Queue queue({{{1}, 1, 0}, {{2}, 2, 1}, {{3}, 3, 2}, {{4}, 4, 3}});
  queue.put_last({4});
  CHECK(queue.changes().empty());
  queue.put_before({3}, {2});
  CHECK(queue.changes() == std::vector<Placement>{{{3}, 2, 1}, {{2}, 3, 2}});
}

}  // namespace control_room::test
