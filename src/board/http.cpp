#include "http.hpp"

#include "control_room/dispatch/reply.hpp"

namespace control_room::board {

Response refusal(Status status, ErrorCode code, const std::string& message, const std::string& hint) {
  return {status, as_json({.failure = Error(code, message, hint)})};
}

}  // namespace control_room::board
