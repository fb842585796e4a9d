#include "app_server.hpp"

#include "control_room/notify/outbox.hpp"
#include "transport.hpp"

namespace control_room::agents {

using namespace std::chrono_literals;

AppServer::AppServer()
    : transport_(connect_websocket(shared_server_socket())), shared_(transport_ != nullptr) {
  if (!shared_) transport_ = start_child_server({.folder = "."});
  greet();
}

AppServer::AppServer(sys::Command setting) : transport_(start_child_server(std::move(setting))) { greet(); }

AppServer::~AppServer() = default;

void AppServer::greet() {
  require("initialize", {{"clientInfo", {{"name", "control-room"}, {"version", "1"}}},
                         {"capabilities", {{"experimentalApi", true}}}});
  transport_->send(to_text({{"method", "initialized"}}));
}

Json AppServer::exchange(const char* method, const Json& parameters) {
  transport_->send(to_text({{"id", ++last_id_}, {"method", method}, {"params", parameters}}));
  for (const auto deadline = std::chrono::steady_clock::now() + 60s;
       std::chrono::steady_clock::now() < deadline;) {
    auto message = parse_json_or_discard(transport_->receive(100ms).value_or(""));
    if (message.contains("method")) {
      unread_.push_back(std::move(message));
    } else if (member(message, "id") == last_id_) {
      return message;
    }
  }
  throw Error(ErrorCode::CodexFailed, std::string("Codex did not answer ") + method + " within a minute.",
              "Try again.");
}

std::optional<Json> AppServer::call(const char* method, const Json& parameters) {
  const auto response = exchange(method, parameters);
  return response.contains("result") ? std::optional<Json>(std::in_place, response.at("result"))
                                     : std::nullopt;
}

Json AppServer::require(const char* method, const Json& parameters) {
  const auto response = exchange(method, parameters);
  if (response.contains("result")) return response.at("result");
  throw Error(ErrorCode::CodexRefused,
              std::string("Codex refused ") + method + ": " + text_at(member(response, "error"), "message"),
              "Check that `codex` runs, and is up to date.");
}

void AppServer::stop(const std::string& thread, const std::string& turn) {
  if (!turn.empty()) call("turn/interrupt", {{"threadId", thread}, {"turnId", turn}});
  call("thread/backgroundTerminals/clean", {{"threadId", thread}});
}

Json AppServer::next_message(std::chrono::milliseconds patience) {
  if (unread_.empty()) {
    auto message = parse_json_or_discard(transport_->receive(patience).value_or("null"));
    return message.contains("method") ? std::move(message) : Json();
  }
  auto message = std::move(unread_.front());
  unread_.pop_front();
  return message;
}

void AppServer::answer(const Json& request, const Json& result) {
  transport_->send(to_text({{"id", request.at("id")}, {"result", result}}));
}

void AppServer::refuse(const Json& request) {
  constexpr int no_such_method = -32601;
  transport_->send(
      to_text({{"id", request.at("id")},
               {"error", {{"code", no_such_method}, {"message", "Nobody is here to answer that."}}}}));
}

}  // namespace control_room::agents
