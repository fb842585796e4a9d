// A child that runs beside us, in a process group of its own. The whole group ends when the child does, when
// its owner is dropped, and when we die in any way.
#pragma once

#include <memory>

#include "control_room/sys/spawn.hpp"

namespace control_room::sys {

struct Spawned;

class Child {
 public:
  struct Options {
    bool merges_errors = false;  // into its output, in the order written
    bool has_grace = false;      // it gets SIGTERM and a second to end what it started, before SIGKILL
  };
  struct Output {
    std::string out;
    std::string err;
  };

  // Its input begins with `command.input`, and stays open until `close_input`.
  Child(const Command& command, Options options);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // These two take effect as `read` is called, so a child that is slow to listen blocks nothing.
  void write(std::string_view text) { unwritten_ += text; }
  void close_input() { closing_ = true; }

  // Returns as soon as it prints or ends, or when `patience` has run out.
  Output read(std::chrono::milliseconds patience);
  // The whole lines that it has printed since the last call, without waiting.
  std::vector<std::string> read_lines();
  // Known once it has ended and all that it printed has been read.
  [[nodiscard]] std::optional<int> status() const { return status_; }

  // Sleeps until any of them has something for `read`.
  static void wait_for_any(const std::vector<const Child*>& children, std::chrono::milliseconds patience);

 private:
  bool exchange(Output& output, std::chrono::milliseconds patience);
  [[nodiscard]] std::chrono::milliseconds longest_sleep(std::chrono::milliseconds patience) const;
  bool has_exited();
  void end_group();

  std::unique_ptr<Spawned> watchdog_;
  std::unique_ptr<Spawned> child_;
  bool has_grace_;
  std::string unwritten_;
  std::string unfinished_line_;
  bool closing_ = false;
  std::chrono::milliseconds silent_pause_{1};
  std::optional<int> exit_;
  std::optional<int> status_;
};

// Returns its status; nothing if time ran out, or it stopped being
// wanted. Both its streams go to `on_output` as they arrive.
std::optional<int> run_with_deadline(const Command& command, std::chrono::seconds limit,
                                     const std::function<void(std::string_view)>& on_output,
                                     const std::function<bool()>& is_wanted = {});

}  // namespace control_room::sys
