// Kills the product while a filter or a hook holds its Git child at a known place.
#include "control_room/sys/clock.hpp"
#include "crash_bench.hpp"
#include "support/victim.hpp"

namespace control_room::test {
namespace {

using namespace std::chrono_literals;

// A piece of shell that stops the first program to reach it, until the test opens it.
class Gate {
 public:
  explicit Gate(const Sandbox& box) : box_(box) { box.shell("mkfifo gate; touch armed", box.root); }

  [[nodiscard]] std::string script(const std::string& first = ":") const {
    const auto at = [&](const char* name) { return "'" + (box_.root / name).string() + "'"; };
    return "if rm " + at("armed") + " 2>/dev/null; then " + first + "; touch " + at("reached") +
           "; read _ < " + at("gate") + "; fi\n";
  }

  void await() const {
    REQUIRE(sys::wait_until([&] { return fs::exists(box_.root / "reached"); }, 60s));
  }

  void open() const { box_.shell("echo > gate", box_.root); }

 private:
  const Sandbox& box_;
};

void hold_in_ref_update(const Sandbox& box, const Gate& gate, const std::string& phase) {
  box.write_hook("reference-transaction", "if [ $1 = " + phase + " ]; then " + gate.script() + "fi");
}

std::string code_of(const Json& refusal) { return refusal.at("error").at("code"); }

}  // namespace

TEST_CASE("Files that a killed checkout left half written are written again") {
  const auto& operation = operation_named(GENERATE("activation: isolated", "approval: isolated",
                                                   "approval: shared on a moved base", "block: moved aside",
                                                   "sync: clean", "resume: after a conflict"));
  const auto blow = GENERATE(Blow::Group, Blow::Process);
  const std::string written = blow == Blow::Group ? "head -c 3 >" : ": >";
  CAPTURE(operation.name, blow, written);
  const CrashBench bench(operation);
  const auto& box = bench.box;
  const Gate gate(box);
  // Git writes a file in one call, so the filter leaves the torn file that a kill inside that call would.
  box.write(box.root / "smudge", gate.script(written + " \"$1\"") + "cat\n");
  box.write(".git/info/attributes", "a.txt filter=slow\n");
  box.git({"config", "filter.slow.smudge", "sh '" + (box.root / "smudge").string() + "' %f"});

  const Victim victim(box, operation.command);
  gate.await();
  REQUIRE(victim.kill(blow));
  bench.settle();
  bench.check_outcome();
}

TEST_CASE("An approval that was killed inside a hook lands once") {
  const auto& operation = operation_named(GENERATE("approval: shared", "approval: isolated on a moved base"));
  const auto blow = GENERATE(Blow::Group, Blow::Process);
  const std::string place = GENERATE("pre-commit", "prepared", "committed", "post-commit");
  CAPTURE(operation.name, blow, place);
  const CrashBench bench(operation);
  const Gate gate(bench.box);
  place.ends_with("-commit") ? bench.box.write_hook(place, gate.script())
                             : hold_in_ref_update(bench.box, gate, place);

  const Victim victim(bench.box, operation.command);
  gate.await();
  REQUIRE(victim.kill(blow));
  if (place == "prepared") REQUIRE(fs::exists(bench.box.repo / ".git/refs/heads/control-room/T0001.lock"));
  bench.settle();
  bench.check_outcome();
}

TEST_CASE("Recovery never deletes a lock that another program took") {
  const auto& operation = operation_named("approval: isolated");
  const std::string lock = GENERATE(".git/index.lock", ".git/refs/heads/main.lock");
  CAPTURE(lock);
  const CrashBench bench(operation);
  const auto& box = bench.box;
  const Gate gate(box);
  hold_in_ref_update(box, gate, "prepared");
  const Victim victim(box, operation.command);
  gate.await();
  REQUIRE(victim.kill(Blow::Group));

  box.write(lock, "");
  const auto settled = box.ok({"settle"});
  CHECK(has(to_text(settled.at("completions")), lock));
  CHECK(box.state("T0001") == "RUNNING");
  bench.check_landed({});
  REQUIRE(fs::remove(box.repo / lock));
  box.ok(operation.command);
  bench.check_outcome();
}

TEST_CASE("Recovery never deletes a lock on the worker branch that was there before the crash") {
  const auto& operation = operation_named("approval: shared");
  const CrashBench bench(operation);
  const auto& box = bench.box;
  const Gate gate(box);
  const std::string lock = ".git/refs/heads/control-room/T0001.lock";
  box.write(lock, "");
  box.write_hook("pre-commit", gate.script());
  const Victim victim(box, operation.command);
  gate.await();
  REQUIRE(victim.kill(Blow::Group));

  CHECK(has(to_text(box.ok({"settle"}).at("completions")), lock));
  REQUIRE(fs::remove(box.repo / lock));
  box.ok(operation.command);
  bench.check_outcome();
}

TEST_CASE("A lock that another program took in place of our own is kept until it lets go") {
  const auto& operation = operation_named("approval: isolated");
  const CrashBench bench(operation);
  const auto& box = bench.box;
  // The first step that leaves the primary checkout's files changed and the base unmoved.
  for (int step = 1; box.read("dir/new.txt") != "new\n"; ++step) {
    bench.rewind();
    REQUIRE(bench.kill_at(step, operation.command));
  }
  REQUIRE(fs::remove(box.repo / ".git/index.lock"));
  box.write(".git/index.lock", "");

  CHECK(has(to_text(box.ok({"settle"})), "index.lock"));
  REQUIRE(fs::remove(box.repo / ".git/index.lock"));
  bench.settle();
  bench.check_outcome();
}

TEST_CASE("recover-commit refuses while the approval is alive and finishes it once it is dead") {
  const auto& operation = operation_named("approval: shared");
  const CrashBench bench(operation);
  const auto& box = bench.box;
  const Gate gate(box);
  box.write_hook("pre-commit", gate.script());
  const Victim victim(box, operation.command);
  gate.await();

  const Words recover{"recover-commit", "--task", "T0001"};
  CHECK(code_of(box.refused(recover)) == "BUSY");
  bench.check_landed({});

  SECTION("it is left to finish") {
    gate.open();
    victim.wait();
    CHECK(box.ok(recover).at("alreadyCommitted") == true);
  }
  SECTION("it is killed") {
    REQUIRE(victim.kill(Blow::Process));
    CHECK(box.ok(recover).at("committed") == true);
    bench.check_landed(operation.outcome.landed);
    bench.settle();
  }
  bench.check_outcome();
}

}  // namespace control_room::test
