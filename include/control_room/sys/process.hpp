// The one way to start a child process: an argument list, an explicit folder, and no shell.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "control_room/sys/descriptor.hpp"
#include "control_room/sys/files.hpp"

namespace control_room::sys {

// Changes to our own environment. Nothing as a value removes the variable.
using Environment = std::map<std::string, std::optional<std::string>>;

struct Command {
  std::vector<std::string> arguments;
  fs::path folder;
  Environment environment;
  std::string input;
  int child_guard = -1;  // see FileLock
};

struct Finished {
  int status = 0;  // 128 + N after signal N
  std::string out;
  std::string err;  // only its end, if it was long
};

Finished run(const Command& command);
// Runs it in a process group of its own, which is ended with it, at the deadline, or if we die.
// Returns its status; nothing if time ran out. Both its streams go to `on_output` as they arrive.
std::optional<int> run_with_deadline(const Command& command, std::chrono::seconds limit,
                                     const std::function<void(std::string_view)>& on_output);
// In a session of its own and with no output, so that it outlives us and whoever interrupts us.
void start_detached(const Command& command);

// A child that answers line by line. Dropping it closes the child's input and waits for it to end.
class Conversation {
 public:
  explicit Conversation(const Command& command);
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;
  ~Conversation();

  void write_line(const std::string& line);
  std::string read_line();

 private:
  int child_ = 0;
  Descriptor input_;
  Descriptor output_;
  std::string unread_;
};

bool is_running(std::int64_t process);

// Nothing if it is unset or empty.
std::optional<std::string> find_variable(const char* name);
std::optional<fs::path> find_program(const std::string& name);
fs::path own_executable();
std::string user_name();

}  // namespace control_room::sys
