// The two ways to Codex's app-server.
#pragma once

#include <chrono>
#include <memory>

#include "control_room/sys/process.hpp"

namespace control_room::agents {

// Carries whole messages. Both calls throw if the other side has gone.
class Transport {
 public:
  virtual ~Transport() = default;
  virtual void send(const std::string& message) = 0;
  // Nothing if no message has come.
  virtual std::optional<std::string> receive(std::chrono::milliseconds patience) = 0;
};

// Null if nothing is listening there.
std::unique_ptr<Transport> connect_websocket(const fs::path& socket);
std::unique_ptr<Transport> start_child_server(sys::Command setting);

}  // namespace control_room::agents
