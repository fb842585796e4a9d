// A client of Codex's app-server: JSON-RPC without the "jsonrpc" member.
#pragma once

#include <deque>
#include <memory>

#include "control_room/sys/json_fields.hpp"
#include "control_room/sys/process.hpp"

namespace control_room::agents {

class Transport;

class AppServer {
 public:
  // Uses the shared server if one is running, and otherwise a private child. It never starts Codex's daemon.
  AppServer();
  // Always a private child, which ends with us. `setting` is all of its command but the arguments.
  explicit AppServer(sys::Command setting);
  ~AppServer();

  // Only the shared server has threads loaded, and clients that see a change at once.
  [[nodiscard]] bool is_shared() const { return shared_; }

  // Nothing if the server answers with an error.
  std::optional<Json> call(const char* method, const Json& parameters);
  // Throws that error instead.
  Json require(const char* method, const Json& parameters);

  // Interrupts `turn`, if one is given, and ends the commands that the thread has left running.
  void stop(const std::string& thread, const std::string& turn);

  // The rest is for a private child. On the shared server, an answer of ours would be taken for the user's.

  // The next notification or request; null if none comes in time.
  Json next_message(std::chrono::milliseconds patience);
  void answer(const Json& request, const Json& result);
  void refuse(const Json& request);

 private:
  void greet();
  Json exchange(const char* method, const Json& parameters);

  std::unique_ptr<Transport> transport_;
  bool shared_ = false;
  int last_id_ = 0;
  std::deque<Json> unread_;
};

}  // namespace control_room::agents
