// Who gets in. Any web page can make a browser call 127.0.0.1, and so can any other user of the machine.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "http.hpp"

namespace control_room::board {

class Gate {
 public:
  Gate(std::string token, std::uint16_t port, const std::vector<std::string>& other_hosts);

  // Each returns the refusal, if there is one.
  [[nodiscard]] std::optional<Response> check_site(const Request& request) const;
  [[nodiscard]] std::optional<Response> check_token(const Request& request) const;

 private:
  std::string token_;
  std::set<std::string> hosts_;
};

}  // namespace control_room::board
