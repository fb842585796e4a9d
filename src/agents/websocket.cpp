// Boost.Beast is slow to compile, so it stays in this file and in the board's http_server.cpp.
#include <utility>  // Boost 1.74 forgets it

#include <boost/asio/local/stream_protocol.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket.hpp>

#include "transport.hpp"

namespace control_room::agents {
namespace {

using Local = boost::asio::local::stream_protocol;

class WebSocket final : public Transport {
 public:
  explicit WebSocket(const fs::path& socket) {
    // The link's target is kept short, since a socket's address holds only about a hundred bytes.
    stream_.next_layer().connect(Local::endpoint(fs::canonical(socket).string()));
    stream_.handshake("localhost", "/");
    stream_.text(true);
  }

  void send(const std::string& message) override { stream_.write(boost::asio::buffer(message)); }

  std::optional<std::string> receive(std::chrono::milliseconds /*patience*/) override {
    boost::beast::flat_buffer message;
    stream_.read(message);
    return boost::beast::buffers_to_string(message.data());
  }

 private:
  boost::asio::io_context context_;
  boost::beast::websocket::stream<Local::socket, false> stream_{context_};
};

}  // namespace

std::unique_ptr<Transport> connect_websocket(const fs::path& socket) {
  try {
    return std::make_unique<WebSocket>(socket);
  } catch (const std::runtime_error&) {
    return nullptr;  // a server that was killed leaves its socket behind
  }
}

}  // namespace control_room::agents
