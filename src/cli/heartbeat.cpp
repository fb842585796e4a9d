#include "heartbeat.hpp"

#include <cstdio>

#include "control_room/sys/log.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::cli {
namespace {

constexpr std::chrono::seconds interval{10};

}  // namespace

Heartbeat::Heartbeat(std::string command) : command_(std::move(command)), thread_(&Heartbeat::beat, this) {}

Heartbeat::~Heartbeat() {
  {
    const std::scoped_lock lock(mutex_);
    is_over_ = true;
  }
  ended_.notify_one();
  thread_.join();
}

void Heartbeat::postpone() {
  const std::scoped_lock lock(mutex_);
  next_ = Clock::now() + interval;
}

void Heartbeat::beat() {
  std::unique_lock lock(mutex_);
  while (!ended_.wait_until(lock, Clock::time_point(next_), [&] { return is_over_; })) {
    const auto now = Clock::now();
    if (now < next_) continue;
    next_ = now + interval;
    const auto activity = sys::current_activity();
    const auto line = "Still " +
                      (activity.empty() ? "running `" + command_ + "`" : sys::printable(activity)) + " (" +
                      std::to_string((now - began_) / std::chrono::seconds(1)) + " s)...\n";
    std::fputs(line.c_str(), stderr);
  }
}

}  // namespace control_room::cli
