// Kills each operation after each of its durable steps, and lets one plain settlement finish it.
#include "crash_bench.hpp"

namespace control_room::test {
namespace {

struct Crash {
  const Operation& operation;
  const CrashBench& bench;
  int step;
};

// Tries every `stride`th step. Each operation starts its sample at another one.
void at_kill_points(int stride, const std::function<void(const Crash&)>& carry_on) {
  if (is_exhaustive()) stride = 1;
  int tried = 0;
  int offset = 0;
  for (const auto& operation : all_operations()) {
    const int first_step = 1 + offset++ % stride;
    const CrashBench bench(operation);
    for (int step = first_step;; step += stride, ++tried) {
      bench.rewind();
      const auto message = bench.kill_at(step, operation.command);
      INFO(operation.name << " at step " << step << ": " << message.value_or("not killed"));
      if (!message) {
        CHECK(step > 3);
        if (stride == 1) bench.check_outcome();
        break;
      }
      carry_on({operation, bench, step});
    }
  }
  WARN(tried << " kill points tried");
}

constexpr const char* late_line = "typed after the crash\n";

bool append_late_line(const Sandbox& box, const fs::path& file) {
  if (!fs::exists(box.repo / file)) return false;
  box.write(file, box.read(file) + late_line);
  return true;
}

// Work that is moved aside takes the edit with it.
void check_edit_survives(const Crash& crash, const std::string& file) {
  const auto& box = crash.bench.box;
  CHECK((has(box.read(file), late_line) || has(box.read(box.worktree("T0001") / file), late_line)));
  if (crash.step >= crash.operation.snapshot_step) CHECK_FALSE(has(box.on_main(file), late_line));
  crash.bench.check_sound();
}

}  // namespace

TEST_CASE("A settlement finishes an operation that was killed after any durable step") {
  at_kill_points(1, [](const Crash& crash) {
    crash.bench.settle();
    crash.bench.check_outcome();
  });
}

TEST_CASE("A commit that the user makes to the base after a crash is kept beside the task") {
  at_kill_points(9, [](const Crash& crash) {
    const auto& box = crash.bench.box;
    fs::remove(box.repo / ".git/index.lock");  // as Git's own message tells them to
    commit_to_main(box, "late.txt", "late\n");
    crash.bench.settle();
    crash.bench.check_outcome();
    CHECK(box.on_main("late.txt") == "late\n");
  });
}

TEST_CASE("A collection of garbage after a crash loses nothing that the recovery needs") {
  at_kill_points(5, [](const Crash& crash) {
    crash.bench.box.git({"gc", "--quiet", "--prune=now"});
    crash.bench.settle();
    crash.bench.check_outcome();
  });
}

TEST_CASE("An approval made on the base follows a commit that arrives after its snapshot") {
  const auto& operation = operation_named("approval: made on the base");
  const CrashBench bench(operation);
  REQUIRE(bench.kill_at(operation.snapshot_step, operation.command));
  commit_to_main(bench.box, "late.txt", "late\n");
  bench.settle();
  INFO(bench.box.changes());
  bench.check_outcome();
}

TEST_CASE("An unrelated edit made after a crash survives uncommitted and stops nothing") {
  at_kill_points(17, [](const Crash& crash) {
    crash.bench.box.write("c.txt", late_line);
    crash.bench.settle();
    crash.bench.check_states();
    crash.bench.check_landed(crash.operation.outcome.landed);
    check_edit_survives(crash, "c.txt");
  });
}

TEST_CASE("An edit made after a crash to a file that the operation writes survives uncommitted") {
  const bool in_worktree = GENERATE(false, true);
  CAPTURE(in_worktree);
  at_kill_points(19, [&](const Crash& crash) {
    const auto& box = crash.bench.box;
    // Nobody works in a worktree before being told of it.
    if (in_worktree && (!fs::exists(box.worktree("T0001")) || box.task("T0001").at("worktreePath").is_null()))
      return;
    if (!append_late_line(box, (in_worktree ? box.worktree("T0001") : box.repo) / "a.txt")) return;
    crash.bench.settle();
    check_edit_survives(crash, "a.txt");
    // The edit may be in the approval's way, in which case the approval returns.
    const auto state = box.state("T0001");
    CHECK(state != "APPROVED");
    crash.bench.check_landed(state == "DONE" ? crash.operation.outcome.landed : Words{});
  });
}

TEST_CASE("A recovery that is itself killed again and again still finishes") {
  at_kill_points(17, [](const Crash& crash) {
    // Each settlement gets one step further than the last before it dies.
    for (int step = 1; crash.bench.kill_at(step, {"settle"}); ++step) REQUIRE(step < 100);
    crash.bench.check_outcome();
  });
}

TEST_CASE("The product has no fault points") {
  const auto& operation = operation_named("approval: shared");
  const CrashBench bench(operation);
  bench.box.ok(operation.command, {.environment = {{"CONTROL_ROOM_KILL_AT", "1"}}});
  bench.check_outcome();
  CHECK_FALSE(has(bench.box.read(CONTROL_ROOM_BINARY), "CONTROL_ROOM_KILL_AT"));
}

}  // namespace control_room::test
