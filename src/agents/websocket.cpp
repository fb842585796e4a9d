// Boost.Beast is slow to compile, so it stays in this file and in the board's http_server.cpp.
#include <utility>  // Boost 1.74 forgets it

#include <boost/asio/local/stream_protocol.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket.hpp>

#include "transport.hpp"

namespace control_room::agents {
namespace {

using boost::system::error_code;
using Local = boost::asio::local::stream_protocol;

class WebSocket final : public Transport {
 public:
  explicit WebSocket(const fs::path& socket) {
    // The link's target is kept short, since a socket's address holds only about a hundred bytes.
    stream_.next_layer().connect(Local::endpoint(fs::canonical(socket).string()));
    stream_.async_handshake("localhost", "/", [this](const error_code& problem) { outcome_ = problem; });
    if (!finish(std::chrono::seconds(10))) throw std::runtime_error("no answer");
    stream_.text(true);
  }

  void send(const std::string& message) override { stream_.write(boost::asio::buffer(message)); }

  std::optional<std::string> receive(std::chrono::milliseconds patience) override {
    if (!std::exchange(is_reading_, true))
      stream_.async_read(message_, [this](const error_code& problem, std::size_t) { outcome_ = problem; });
    if (!finish(patience)) return std::nullopt;
    is_reading_ = false;
    auto text = boost::beast::buffers_to_string(message_.data());
    message_.clear();
    return text;
  }

 private:
  // Whether the operation that is under way has ended.
  bool finish(std::chrono::milliseconds patience) {
    context_.restart();
    context_.run_for(patience);
    const auto outcome = std::exchange(outcome_, std::nullopt);
    if (outcome && outcome->failed()) throw boost::system::system_error(*outcome);
    return outcome.has_value();
  }

  boost::beast::flat_buffer message_;
  std::optional<error_code> outcome_;
  bool is_reading_ = false;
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
