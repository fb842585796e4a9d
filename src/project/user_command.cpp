#include "control_room/project/user_command.hpp"

#include "control_room/git/repository.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/sys/child.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

constexpr std::size_t log_bytes = 256 << 10;
constexpr std::size_t tail_bytes = 3000;

}  // namespace

CommandRun run_user_command(Project& project, const Check& command, const fs::path& folder, int child_guard,
                            const Progress& progress, const std::function<bool()>& is_wanted) {
  auto environment = environment_for(project);
  environment[git::locked_variable] = project.root().string();  // it must not wait for a lock that we hold
  if (progress) progress(sys::format("Running {}: {}\n", command.name, command.command));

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
  if (status == 0) return run;

  CommandFailure failure{
      status ? sys::format("exited with status {}", *status)
             : sys::format("timed out after {} s", command.timeout.count()),
      sys::printable(sys::trim(sys::without_styling(sys::tail(run.log, tail_bytes))), sys::Layout::Lines)};
  if (!status && is_wanted && !is_wanted()) failure.ending = "was stopped with its task";
  if (failure.output.empty()) failure.ending += ", printing nothing.";
  run.failure = std::move(failure);
  return run;
}

}  // namespace control_room
