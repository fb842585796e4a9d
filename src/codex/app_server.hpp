// A client of Codex's app-server: JSON-RPC without the "jsonrpc" member.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "control_room/sys/files.hpp"
#include "control_room/sys/json.hpp"

namespace control_room::codex {

// Carries whole messages. Both calls throw if the other side has gone.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual void send(const std::string& message) = 0;
  virtual std::string receive() = 0;
};

// Null if nothing is listening there.
std::unique_ptr<Transport> connect_websocket(const fs::path& socket);

class AppServer {
 public:
  // Uses the shared server if one is running, and otherwise a private child. It never starts Codex's daemon.
  AppServer();

  // Only the shared server has threads loaded, and clients that see a change at once.
  [[nodiscard]] bool is_shared() const { return shared_; }
  // Nothing if the server answers with an error.
  std::optional<Json> call(const char* method, const Json& parameters);

 private:
  std::unique_ptr<Transport> transport_;
  bool shared_ = false;
  int last_id_ = 0;
};

}  // namespace control_room::codex
