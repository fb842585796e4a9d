// Kills the product at moments that no fault point marks, its Git children's own work included.
#include <chrono>
#include <random>
#include <thread>

#include "crash_bench.hpp"
#include "support/victim.hpp"

namespace control_room::test {
namespace {

std::chrono::steady_clock::duration time_settlement(const CrashBench& bench) {
  const auto began = std::chrono::steady_clock::now();
  Victim(bench.box, {"settle"}).wait();
  return std::chrono::steady_clock::now() - began;
}

}  // namespace

TEST_CASE("A settlement finishes an operation that was killed at a random moment") {
  const int rounds = is_exhaustive() ? 60 : 2;
  constexpr int slices = 1000;
  std::mt19937 random(Catch::getSeed());
  int killed = 0;
  for (const auto& operation : all_operations()) {
    const CrashBench bench(operation);
    bench.record_request();
    bench.mark();
    const auto duration = time_settlement(bench);
    for (int round = 0; round < rounds; ++round) {
      const auto blow = round % 2 == 0 ? Blow::Group : Blow::Process;
      const auto slice = static_cast<int>(random() % slices);
      INFO(operation.name << (blow == Blow::Group ? ", with its children," : ", alone,") << " after " << slice
                          << "/" << slices << " of its time");
      bench.rewind();
      const Victim victim(bench.box, {"settle"});
      std::this_thread::sleep_for(duration * slice / slices);
      if (victim.kill(blow)) ++killed;
      bench.settle();
      bench.check_outcome();
    }
  }
  CHECK(killed > 0);
  WARN(killed << " random kills tried");
}

}  // namespace control_room::test
