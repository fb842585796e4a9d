#include "app_server.hpp"

#include "control_room/engine/outbox.hpp"
#include "control_room/sys/process.hpp"

namespace control_room::codex {
namespace {

class ChildServer final : public Transport {
 public:
  void send(const std::string& message) override { child_.write_line(message); }
  std::string receive() override { return child_.read_line(); }

 private:
  sys::Conversation child_{{{"codex", "app-server"}, "."}};
};

}  // namespace

AppServer::AppServer()
    : transport_(connect_websocket(engine::shared_server_socket())), shared_(transport_ != nullptr) {
  if (!shared_) transport_ = std::make_unique<ChildServer>();
  const auto greeted = call("initialize", {{"clientInfo", {{"name", "control-room"}, {"version", "1"}}},
                                           {"capabilities", {{"experimentalApi", true}}}});
  if (!greeted)
    throw Error("CODEX_REFUSED", "Codex's app-server refused the connection.",
                "The next command tries again.");
  transport_->send(to_text({{"method", "initialized"}}));
}

std::optional<Json> AppServer::call(const char* method, const Json& parameters) {
  transport_->send(to_text({{"id", ++last_id_}, {"method", method}, {"params", parameters}}));
  while (true) {
    // The server's own requests go unanswered: an answer of ours would be taken for the user's.
    const auto message = parse_json(transport_->receive());
    if (message.contains("method") || message.value("id", Json()) != last_id_) continue;
    return message.contains("result") ? std::optional<Json>(std::in_place, message.at("result"))
                                      : std::nullopt;
  }
}

}  // namespace control_room::codex
