// Tells a person at a terminal what a slow command is doing: after a second of silence, and every ten after
// that. It writes whole lines, since a spinner would draw over a signing program's prompt.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace control_room::cli {

class Heartbeat {
 public:
  explicit Heartbeat(std::string command);
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;
  ~Heartbeat();

  // The command has just spoken for itself.
  void postpone();

 private:
  using Clock = std::chrono::steady_clock;

  void beat();

  std::string command_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point next_ = began_ + std::chrono::seconds(1);
  bool is_over_ = false;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::thread thread_;
};

}  // namespace control_room::cli
