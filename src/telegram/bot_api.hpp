// Telegram's Bot API, through the `curl` program, so that no TLS library
// adds to our start-up. The token is part of every address, so curl gets its
// orders on stdin, and what it says is never repeated with the token in it.
#pragma once

#include "control_room/sys/child.hpp"
#include "control_room/sys/json.hpp"

namespace control_room::telegram {

struct BotButton {
  std::string label;
  std::string data;  // comes back when it is pressed
};

// It has no parse mode, so users' text stays text.
struct BotMessage {
  std::string text;
  std::vector<BotButton> buttons;
};

// A message to the bot, or a press of one of its buttons.
struct Update {
  std::int64_t id = 0;
  std::string user;
  std::optional<std::string> text;  // of a message
  std::string replies_to;           // the text of the bot's message, if this is a reply to one
  std::optional<std::string> press_id;
  std::string press_data;
};

struct BotAnswer {
  std::vector<Update> updates;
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
    // A long poll for the updates from `offset` on.
    Call(const BotApi& api, std::optional<std::int64_t> offset);
    Call(const BotApi& api, const std::string& method, const Json& parameters);
    // Nothing while it is under way.
    std::optional<BotAnswer> wait(std::chrono::milliseconds patience);

   private:
    const BotApi& api_;
    sys::Child curl_;
    sys::Child::Output output_;
  };

  // A user's private chat has the user's own ID.
  [[nodiscard]] BotAnswer send(const std::string& user, const BotMessage& message) const;
  // This only stops the button's spinner, so its failure does not matter.
  void acknowledge_press(const std::string& press_id) const;

 private:
  [[nodiscard]] BotAnswer call(const std::string& method, const Json& parameters) const;
  [[nodiscard]] sys::Command command(const std::string& method, const Json& parameters) const;
  [[nodiscard]] std::string without_token(std::string text) const;

  std::string token_;
  std::string address_;
};

}  // namespace control_room::telegram
