#include "control_room/domain/titles.hpp"

#include "support/catch.hpp"

namespace control_room::test {
namespace {

using enum TaskState;

Task task_in(TaskState state, std::int64_t position = 1) {
  return {.id = {1}, .name = "Add audit log", .state = state, .queued_position = position};
}

}  // namespace

TEST_CASE("A title shows the state as an icon") {
  CHECK(title_of(task_in(Planning)) == "\u26AA\uFE0F T0001 - Add audit log");
  CHECK(title_of(task_in(Queued)) == "\u2B55\uFE0F ① T0001 - Add audit log");
  CHECK(title_of(task_in(Running)) == "🔴 T0001 - Add audit log");
  CHECK(title_of(task_in(Review)) == "💪 T0001 - Add audit log");
  CHECK(title_of(task_in(Approved)) == "🟢 T0001 - Add audit log");
  CHECK(title_of(task_in(Paused)) == "\u23F8\uFE0F T0001 - Add audit log");
  CHECK(title_of(task_in(Done)) == "🟢 T0001 - Add audit log");
  CHECK(title_of(task_in(Blocked)) == "❌ T0001 - Add audit log");
  CHECK(title_of(task_in(Canceled)) == "Add audit log");

  auto asking = task_in(Running);
  asking.awaiting_user = true;
  CHECK(title_of(asking) == "👉 T0001 - Add audit log");
}

TEST_CASE("A waiting position is spelled one circled digit at a time") {
  for (const auto& [position, digits] :
       {std::pair(9, "⑨"), {10, "①⓪"}, {11, "①①"}, {100, "①⓪⓪"}, {2345678, "②③④⑤⑥⑦⑧"}}) {
    CHECK(title_of(task_in(Queued, position)) ==
          "\u2B55\uFE0F " + std::string(digits) + " T0001 - Add audit log");
  }
}

TEST_CASE("A pasted title gives back its name") {
  for (const auto& spec : state_specs())
    CHECK(without_title_prefix(title_of(task_in(spec.state, 10))) == "Add audit log");
  for (const char* pasted :
       {"T0001 - Foo", "👉 T0001 - Foo", "\u26AA T0001 - Foo", "🔴 T12345 - Foo", "🔴 T0002 - 💪 T0001 - Foo"}) {
    CHECK(without_title_prefix(pasted) == "Foo");
  }
}

TEST_CASE("A name that only looks like a title is kept") {
  for (const char* name : {"T1 - Foo", "T0001", "Fix T0001 - again", "🔴 Alert colours", "Tests - unit",
                           "12345 - Foo", "① First step", "T1000 -O2 build flags"}) {
    CHECK(without_title_prefix(name) == name);
  }
}

}  // namespace control_room::test
