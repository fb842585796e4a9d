// Telegram's Bot API, through the `curl` program, so that no TLS library
// adds to our start-up. The token is part of every address, so curl gets its
// orders on stdin, and what it says is never repeated with the token in it.
#pragma once

#include "control_room/sys/child.hpp"
#include "control_room/sys/json.hpp"

namespace control_room::runner {

// NOLINTNEXTLINE(bugprone-exception-escape): the check misreads Json's move constructor
struct BotAnswer {
  Json result;
  std::string problem;                 // empty if it succeeded
  bool is_final = false;               // trying the same again would fail again
  std::chrono::seconds retry_after{};  // where Telegram has said
};

class BotApi {
 public:
  static constexpr std::chrono::seconds poll_time{50};

  // Refuses a token that is missing or malformed.
  BotApi();

  // The public part of the token.
  [[nodiscard]] std::string bot_id() const { return token_.substr(0, token_.find(':')); }

  class Call {
   public:
    Call(const BotApi& api, const std::string& method, const Json& parameters);
    // Nothing while it is under way.
    std::optional<BotAnswer> wait(std::chrono::milliseconds patience);

   private:
    const BotApi& api_;
    sys::Child curl_;
    sys::Child::Output output_;
  };

  [[nodiscard]] BotAnswer call(const std::string& method, const Json& parameters) const;

 private:
  [[nodiscard]] sys::Command command(const std::string& method, const Json& parameters) const;
  [[nodiscard]] std::string without_token(std::string text) const;

  std::string token_;
  std::string address_;
};

}  // namespace control_room::runner
