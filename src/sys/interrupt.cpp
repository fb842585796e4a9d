#include "control_room/sys/interrupt.hpp"

#include <atomic>
#include <cstdlib>
#include <ctime>

namespace control_room::sys {
namespace {

constexpr std::time_t seconds_to_clean_up = 5;

std::atomic<std::time_t> first_pressed_at = 0;
std::atomic<bool> acknowledged = false;

void note_press(int signal) {
  const auto now = std::time(nullptr);
  if (first_pressed_at == 0) first_pressed_at = now;
  if (now - first_pressed_at <= seconds_to_clean_up) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

InterruptGuard::InterruptGuard() {
  sigaction(SIGINT, nullptr, &previous_);
  if (previous_.sa_handler != SIG_DFL) return;  // it is ignored, or another guard exists
  struct sigaction noting {};
  noting.sa_handler = note_press;
  noting.sa_flags = SA_RESTART;
  sigaction(SIGINT, &noting, nullptr);
}

InterruptGuard::~InterruptGuard() {
  sigaction(SIGINT, &previous_, nullptr);
  if (previous_.sa_handler == SIG_DFL && first_pressed_at != 0) end_by_interrupt();
}

bool is_interrupted() { return first_pressed_at != 0 && !acknowledged; }

void throw_if_interrupted() {
  if (is_interrupted()) throw Interrupted{};
}

void acknowledge_interrupt() { acknowledged = true; }

void end_by_interrupt() {
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
  std::_Exit(128 + SIGINT);
}

}  // namespace control_room::sys
