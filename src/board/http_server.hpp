// One thread does all the waiting, so a client that stalls holds up no other.
#pragma once

#include <cstdint>
#include <memory>

#include "http.hpp"

namespace control_room::board {

class Listener;

class HttpServer {
 public:
  // Binds 127.0.0.1. Port 0 picks one.
  explicit HttpServer(std::uint16_t port);
  ~HttpServer();

  [[nodiscard]] std::uint16_t port() const;
  // Serves for ever, calling `between`, which must not throw, a few times a second.
  [[noreturn]] void run(Router router, const std::function<void()>& between);

 private:
  std::unique_ptr<Listener> listener_;
};

}  // namespace control_room::board
