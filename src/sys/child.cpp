#include "control_room/sys/child.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/interrupt.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::sys {
namespace {

using namespace std::chrono_literals;

// The watchdog kills the child's process group if we die. It starts first, gets the group's ID from the child
// itself, and then reads a pipe that only we hold open. So there is no moment at which our death would leave
// the child running. $1 has one word for each quarter second of grace.
constexpr const char* watchdog_script =
    R"sh(trap '' TERM; echo; exec 2>/dev/null; read -r group || exit; read -r _
[ -z "$1" ] || kill -s TERM -- "-$group"
for _ in $1; do kill -s 0 -- "-$group" || exit; sleep 0.25; done
kill -s KILL -- "-$group")sh";

Spawned start_watchdog(const Command& watched, bool has_grace) {
  // It holds the child guard during the grace period, so the lock's next holder waits for that to end.
  auto watchdog =
      spawn({.arguments = {"/bin/sh", "-c", watchdog_script, "watchdog", has_grace ? "1 2 3 4" : ""},
             .folder = "/",
             .child_guard = has_grace ? watched.child_guard : -1},
            Tie::OwnGroup, Streams::Merged);
  std::string greeting;
  watchdog.output.read_some(greeting);
  watchdog.output = {};
  return watchdog;
}

void dismiss(const Spawned& watchdog) {
  kill(watchdog.process, SIGKILL);
  waitpid(watchdog.process, nullptr, 0);
}

}  // namespace

Child::Child(const Command& command, Options options)
    : watchdog_(std::make_unique<Spawned>(start_watchdog(command, options.has_grace))),
      has_grace_(options.has_grace),
      unwritten_(command.input) {
  try {
    child_ = std::make_unique<Spawned>(spawn(command, Tie::OwnGroup,
                                             options.merges_errors ? Streams::Merged : Streams::Apart,
                                             watchdog_->input.number()));
  } catch (const std::exception&) {
    dismiss(*watchdog_);
    throw;
  }
}

Child::~Child() {
  if (!status_) end_group();
}

Child::Output Child::read(std::chrono::milliseconds patience) {
  Output output;
  if (status_) return output;
  const bool is_silent = !child_->output.is_open() && !child_->errors.is_open();
  exchange(output, longest_sleep(patience));
  if (is_silent) silent_pause_ = std::min(2 * silent_pause_, 50ms);
  if (!has_exited()) return output;

  end_group();
  // A daemon that left the group may keep the pipes open, and go on writing, for ever.
  for (int last_rounds = 32; last_rounds > 0 && exchange(output, 0ms);) --last_rounds;
  status_ = exit_;
  return output;
}

std::vector<std::string> Child::read_lines() {
  unfinished_line_ += read(0ms).out;
  std::vector<std::string> lines;
  while (auto line = take_line(unfinished_line_)) lines.push_back(std::move(*line));
  return lines;
}

bool Child::exchange(Output& output, std::chrono::milliseconds patience) {
  std::string_view rest = unwritten_;
  if (rest.empty() && closing_) child_->input = {};
  const bool has_printed = sys::exchange(*child_, rest, output.out, output.err, patience);
  unwritten_.erase(0, unwritten_.size() - rest.size());
  return has_printed;
}

// A child that has closed both its streams gives no sign when it ends, which is most often at once.
std::chrono::milliseconds Child::longest_sleep(std::chrono::milliseconds patience) const {
  return child_->output.is_open() || child_->errors.is_open() ? patience : std::min(patience, silent_pause_);
}

bool Child::has_exited() {
  if (int status = 0; !exit_ && waitpid(child_->process, &status, WNOHANG) == child_->process)
    exit_ = exit_status(status);
  return exit_.has_value();
}

void Child::end_group() {
  const pid_t group = child_->process;
  if (has_grace_ && kill(-group, SIGTERM) == 0)
    wait_until([&] { return has_exited() && kill(-group, 0) != 0; }, 1s);
  if (!exit_) kill(group, SIGKILL);  // it may not have made its group yet
  kill(-group, SIGKILL);
  if (!exit_) waitpid(group, nullptr, 0);
  dismiss(*watchdog_);
}

void Child::wait_for_any(const std::vector<const Child*>& children, std::chrono::milliseconds patience) {
  std::vector<pollfd> waits;
  for (const auto* each : children) {
    patience = each->longest_sleep(patience);
    waits.push_back({each->child_->output.number(), POLLIN, 0});
    waits.push_back({each->child_->errors.number(), POLLIN, 0});
  }
  poll(waits.data(), waits.size(), static_cast<int>(patience.count()));
}

std::optional<int> run_with_deadline(const Command& command, std::chrono::seconds limit,
                                     const std::function<void(std::string_view)>& on_output,
                                     const std::function<bool()>& is_wanted) {
  Child child(command, {.merges_errors = true});
  child.close_input();
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!child.status() && std::chrono::steady_clock::now() < deadline && (!is_wanted || is_wanted())) {
    throw_if_interrupted();
    if (const auto text = child.read(20ms).out; !text.empty()) on_output(text);
  }
  return child.status();
}

}  // namespace control_room::sys
