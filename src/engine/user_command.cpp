#include "user_command.hpp"

#include <fmt/format.h>

#include "control_room/engine/callers.hpp"
#include "control_room/git/repository.hpp"
#include "control_room/sys/child.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::engine {
namespace {

constexpr std::size_t log_bytes = 256 << 10;
constexpr std::size_t tail_bytes = 3000;

}  // namespace

std::string CommandRun::output_tail() const {
  return sys::printable(sys::trim(sys::without_styling(sys::tail(log, tail_bytes))), sys::Layout::Lines);
}

std::string CommandRun::describe_failure() const {
  return ending + (output_tail().empty() ? ", printing nothing." : ":\n" + output_tail());
}

CommandRun run_user_command(Project& project, const Check& command, const fs::path& folder, int child_guard,
                            const Progress& progress, const std::function<bool()>& is_wanted) {
  auto environment = environment_for(project);
  environment[git::locked_variable] = project.root().string();  // it must not wait for a lock that we hold
  if (progress) progress(fmt::format("Running {}: {}\n", command.name, command.command));

  CommandRun run;
  const auto keep = [&](std::string_view output) {
    if (progress) progress(std::string(output));
    run.log += output;
    if (run.log.size() > 2 * log_bytes) run.log.erase(0, run.log.size() - log_bytes);
  };
  const auto start = std::chrono::steady_clock::now();
  const auto status =
      sys::run_with_deadline({{"sh", "-c", command.command}, folder, std::move(environment), "", child_guard},
                             command.timeout, keep, is_wanted);
  run.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  run.log = sys::tail(run.log, log_bytes);
  run.passed = status == 0;
  run.ending = status ? fmt::format("exited with status {}", *status)
                      : fmt::format("timed out after {} s", command.timeout.count());
  if (!status && is_wanted && !is_wanted()) run.ending = "was stopped with its task";
  return run;
}

}  // namespace control_room::engine
