// What the HTTP server and the routes say to each other.
#pragma once

#include <functional>
#include <string>
#include <variant>

#include "control_room/sys/error_codes.hpp"

namespace control_room::board {

enum class Status {
  Ok = 200,
  BadRequest = 400,
  Unauthorized = 401,
  Forbidden = 403,
  NotFound = 404,
  WrongMethod = 405,
  Conflict = 409,
  BodyTooLarge = 413,
  WrongMediaType = 415,
  HeadersTooLarge = 431,
  Failed = 500,
  Busy = 503
};

// Headers that were not sent are empty.
struct Request {
  std::string method;
  std::string target;
  std::string host;
  std::string origin;
  std::string authorization;
  std::string content_type;
  std::string body;
};

struct Response {
  Status status = Status::Ok;
  std::string body;
  std::string content_type = "application/json";
};

// In the shape of a command's refusal.
Response refusal(Status status, ErrorCode code, const std::string& message, const std::string& hint);

// Made on a thread of its own, since it may take minutes.
struct SlowResponse {
  std::function<Response()> make;
};

// Asked often, for as long as the client stays, for the server-sent events that are due. Throwing ends it.
struct EventStream {
  std::function<std::string()> poll;
};

using Answer = std::variant<Response, SlowResponse, EventStream>;
using Router = std::function<Answer(const Request&)>;

}  // namespace control_room::board
