#include "gate.hpp"

#include <algorithm>

#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::board {

Gate::Gate(std::string token, std::uint16_t port, const std::vector<std::string>& other_hosts)
    : token_(std::move(token)),
      hosts_{"127.0.0.1:" + std::to_string(port), "localhost:" + std::to_string(port)} {
  for (const auto& host : other_hosts) hosts_.insert(sys::ascii_lower(host));
}

std::optional<Response> Gate::check_site(const Request& request) const {
  if (!hosts_.contains(sys::ascii_lower(request.host))) {
    return refusal(
        Status::Forbidden, ErrorCode::ForeignHost, "The board does not answer to that host name.",
        "For a proxy of your own, run `control-room config set board.host NAME`, and start the board again.");
  }
  const auto origin = sys::ascii_lower(request.origin);
  const auto is_origin = [&](const std::string& host) {
    return origin == "http://" + host || origin == "https://" + host;
  };
  if (origin.empty() || std::any_of(hosts_.begin(), hosts_.end(), is_origin)) return std::nullopt;
  return refusal(Status::Forbidden, ErrorCode::ForeignOrigin, "Pages from other sites cannot call the board.",
                 "Open the board itself.");
}

std::optional<Response> Gate::check_token(const Request& request) const {
  constexpr std::string_view scheme = "bearer ";
  const std::string_view given = request.authorization;
  if (sys::ascii_lower(given.substr(0, scheme.size())) == scheme &&
      sys::is_same_secret(given.substr(scheme.size()), token_))
    return std::nullopt;
  return refusal(
      Status::Unauthorized, ErrorCode::BadToken, "The token is missing or wrong.",
      "Send `Authorization: Bearer TOKEN`, with the token of the `control-room serve` that is running.");
}

}  // namespace control_room::board
