#include "http_server.hpp"

#include <fcntl.h>

#include <algorithm>
#include <chrono>
#include <list>
#include <optional>
#include <thread>
#include <utility>  // Boost 1.74 forgets it

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>

#include "control_room/domain/admission.hpp"

namespace control_room::board {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr std::uint32_t most_header_bytes = 8 << 10;
constexpr std::uint64_t most_body_bytes = 64 << 10;
constexpr auto reading_patience = 10s;
constexpr auto writing_patience = 120s;
constexpr auto stream_tick = 50ms;
// Together these stay under macOS's limit of 256 descriptors.
constexpr std::size_t most_connections = 96;
constexpr int most_slow_responses = 24;
constexpr int most_streams = 16;

constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types worker";

Response too_busy() {
  return refusal(Status::Busy, ErrorCode::Busy, "The board has too many requests under way.",
                 "Try again shortly.");
}

Response describe_failure(const std::exception& failure) {
  const auto error = Error::from(failure);
  return refusal(Status::Failed, error.code(), error.what(), error.hint());
}

Response describe_bad_request(const error_code& problem) {
  const char* hint = "Headers may have 8 KB, and a body 64 KB.";
  if (problem == http::error::body_limit)
    return refusal(Status::BodyTooLarge, ErrorCode::TooLarge, "The body is too large.", hint);
  if (problem == http::error::header_limit)
    return refusal(Status::HeadersTooLarge, ErrorCode::TooLarge, "The headers are too large.", hint);
  return refusal(Status::BadRequest, ErrorCode::Usage, "That is not an HTTP request.",
                 "Send HTTP/1.1, without TLS.");
}

// What all connections have in common. Only the server's thread touches it.
struct Shared {
  Router router;
  int slow_responses = 0;
  int streams = 0;
  asio::io_context context{1};
};

// It lives for as long as an operation on it is pending.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Shared& shared, tcp::socket socket) : shared_(shared), socket_(std::move(socket)) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { shared_.streams -= stream_.poll ? 1 : 0; }

  void read() {
    parser_.emplace();
    parser_->header_limit(most_header_bytes);
    parser_->body_limit(most_body_bytes);
    is_unproven_ = true;
    close_after(reading_patience);
    // Beast 1.74 checks a declared length against the limit only if the header is read by itself.
    http::async_read_header(
        socket_, buffer_, *parser_, [self = shared_from_this()](const error_code& problem, std::size_t) {
          if (problem) return self->on_request(problem);
          http::async_read(self->socket_, self->buffer_, *self->parser_,
                           [self](const error_code& later, std::size_t) { self->on_request(later); });
        });
  }

  // Whether it has no request in hand, so that dropping it loses nothing.
  [[nodiscard]] bool is_unproven() const { return is_unproven_; }

  void close() {
    error_code ignored;
    socket_.shutdown(tcp::socket::shutdown_both, ignored);  // NOLINT(bugprone-unused-return-value)
    socket_.close(ignored);                                 // NOLINT(bugprone-unused-return-value)
    tick_.cancel();
  }

 private:
  void close_after(std::chrono::seconds patience) {
    deadline_.expires_after(patience);
    deadline_.async_wait([weak = weak_from_this()](const error_code& canceled) {
      if (const auto self = weak.lock(); self && !canceled) self->close();
    });
  }

  void on_request(const error_code& problem) {
    keeps_alive_ = !problem && parser_->get().keep_alive();
    if (problem == http::error::end_of_stream || problem == http::error::partial_message ||
        !socket_.is_open())
      return;
    if (problem) return respond(describe_bad_request(problem));
    deadline_.cancel();
    is_unproven_ = false;

    auto& message = parser_->get();
    const auto header = [&](http::field name) { return std::string(message[name]); };
    try {
      std::visit([this](auto answer) { respond(std::move(answer)); },
                 shared_.router({std::string(message.method_string()), std::string(message.target()),
                                 header(http::field::host), header(http::field::origin),
                                 header(http::field::authorization), header(http::field::content_type),
                                 std::move(message.body())}));
    } catch (const std::exception& failure) {
      respond(describe_failure(failure));
    }
  }

  void begin_response(Response response) {
    response_ = {static_cast<http::status>(response.status), 11, std::move(response.body)};
    response_.keep_alive(keeps_alive_);
    response_.set(http::field::content_type, response.content_type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("Content-Security-Policy", content_policy);
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Referrer-Policy", "no-referrer");
    if (response.status == Status::Unauthorized) response_.set(http::field::www_authenticate, "Bearer");
  }

  void respond(Response response) {
    begin_response(std::move(response));
    response_.prepare_payload();
    if (parser_->get().method() == http::verb::head) response_.body().clear();
    close_after(writing_patience);
    http::async_write(socket_, response_,
                      [self = shared_from_this()](const error_code& problem, std::size_t) {
                        std::string().swap(self->response_.body());
                        if (!problem) self->keeps_alive_ ? self->read() : self->hang_up();
                      });
  }

  void respond(SlowResponse slow) {
    if (shared_.slow_responses == most_slow_responses) return respond(too_busy());
    std::thread([self = shared_from_this(), make = std::move(slow.make)]() mutable {
      Response response;
      try {
        response = make();
      } catch (const std::exception& failure) {
        response = describe_failure(failure);
      }
      auto& context = self->shared_.context;
      asio::post(context, [self = std::move(self), response = std::move(response)]() mutable {
        --self->shared_.slow_responses;
        self->respond(std::move(response));
      });
    }).detach();
    ++shared_.slow_responses;
  }

  // With no length, the body lasts until the connection closes.
  void respond(EventStream stream) {
    if (shared_.streams == most_streams) return respond(too_busy());
    ++shared_.streams;
    stream_ = std::move(stream);
    keeps_alive_ = false;
    begin_response({.content_type = "text/event-stream"});
    http::async_write(socket_, response_,
                      [self = shared_from_this()](const error_code&, std::size_t) { self->send_events(); });
    discard_input();
  }

  void send_events() {
    if (!socket_.is_open()) return;
    try {
      events_ = stream_.poll();
    } catch (const std::exception&) {
      return close();  // the client connects again, and is then told why
    }
    const auto again = [self = shared_from_this()](const error_code& problem, auto...) {
      problem ? self->close() : self->send_events();
    };
    if (!events_.empty()) return asio::async_write(socket_, asio::buffer(events_), again);
    tick_.expires_after(stream_tick);
    tick_.async_wait(again);
  }

  // Closing with input unread would reset the connection, and could cost the client our answer.
  void hang_up() {
    error_code ignored;
    socket_.shutdown(tcp::socket::shutdown_send, ignored);  // NOLINT(bugprone-unused-return-value)
    is_unproven_ = true;
    close_after(2s);
    discard_input();
  }

  void discard_input() {
    buffer_.clear();
    socket_.async_read_some(buffer_.prepare(most_header_bytes),
                            [self = shared_from_this()](const error_code& problem, std::size_t) {
                              problem ? self->close() : self->discard_input();
                            });
  }

  Shared& shared_;
  tcp::socket socket_;
  asio::steady_timer deadline_{shared_.context};
  asio::steady_timer tick_{shared_.context};
  boost::beast::flat_buffer buffer_{most_header_bytes + most_body_bytes};
  std::optional<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
  EventStream stream_;
  std::string events_;
  bool keeps_alive_ = false;
  bool is_unproven_ = true;
};

}  // namespace

class Listener {
 public:
  explicit Listener(std::uint16_t port)
      : acceptor_(shared_.context, {asio::ip::address_v4::loopback(), port}) {
    fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
  }

  [[nodiscard]] std::uint16_t port() const { return acceptor_.local_endpoint().port(); }

  [[noreturn]] void run(Router router, const std::function<void()>& between) {
    shared_.router = std::move(router);
    accept();
    while (true) {
      shared_.context.run_for(250ms);
      between();
    }
  }

 private:
  void accept() {
    acceptor_.async_accept([this](const error_code& problem, tcp::socket socket) {
      if (!problem) admit(std::move(socket));
      pause_.expires_after(problem ? 100ms : 0ms);  // we may be out of descriptors
      pause_.async_wait([this](const error_code&) { accept(); });
    });
  }

  void admit(tcp::socket socket) {
    fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
    error_code ignored;
    socket.set_option(tcp::no_delay(true), ignored);  // NOLINT(bugprone-unused-return-value)

    // When we are full, the oldest that has yet to ask for anything makes room.
    connections_.remove_if([](const auto& each) { return each.expired(); });
    if (connections_.size() >= most_connections) {
      const auto oldest = std::find_if(connections_.begin(), connections_.end(),
                                       [](const auto& each) { return each.lock()->is_unproven(); });
      if (oldest == connections_.end()) return;
      oldest->lock()->close();
      connections_.erase(oldest);
    }
    const auto connection = std::make_shared<Connection>(shared_, std::move(socket));
    connections_.push_back(connection);
    connection->read();
  }

  Shared shared_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_{shared_.context};
  std::list<std::weak_ptr<Connection>> connections_;
};

HttpServer::HttpServer(std::uint16_t port) {
  try {
    listener_ = std::make_unique<Listener>(port);
  } catch (const boost::system::system_error& failure) {
    throw Error(ErrorCode::CannotListen,
                "Cannot listen on 127.0.0.1:" + std::to_string(port) + ": " + failure.code().message() + ".",
                "A board may be running already. Choose another port with --port; 0 picks a free one.");
  }
}

HttpServer::~HttpServer() = default;

std::uint16_t HttpServer::port() const { return listener_->port(); }

void HttpServer::run(Router router, const std::function<void()>& between) {
  listener_->run(std::move(router), between);
}

}  // namespace control_room::board
