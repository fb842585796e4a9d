// What the bot says, and what its buttons mean.
#pragma once

#include "bot_api.hpp"
#include "control_room/notify/notices.hpp"

namespace control_room::telegram {

enum class Button : char { Approve = 'a', Reject = 'r', Allow = 'y', Decline = 'n' };

// What a button carries: at most 64 bytes, as "a:T0003:" and a tree or a request's ID.
struct Press {
  Button button = Button::Approve;
  TaskId task;
  std::string shown;

  static std::optional<Press> parse(std::string_view data);
  [[nodiscard]] std::string text() const;
};

// A message about a task begins with its ID, which is how a reply to it finds the task.
BotMessage plain_message(const std::string& text);
BotMessage message_for_need(Project& project, const Need& need);
BotMessage message_for_notice(Project& project, const Notice& notice);

}  // namespace control_room::telegram
