// What the bot says, and what its buttons mean. Messages have no parse mode, so users' text stays text.
#pragma once

#include "control_room/engine/project.hpp"

namespace control_room::runner {

enum class Button : char { Approve = 'a', Reject = 'r', Allow = 'y', Decline = 'n' };

// What a button carries: at most 64 bytes, as "a:T0003:" and a tree or a request's ID.
struct Press {
  Button button = Button::Approve;
  TaskId task;
  std::string shown;

  static std::optional<Press> parse(std::string_view data);
  [[nodiscard]] std::string text() const;
};

// These return the parameters of sendMessage, but for the chat. One about a task begins with its ID, which is
// how a reply to it finds the task.
Json plain_message(const std::string& text);
Json message_for_need(engine::Project& project, const Json& need);
Json message_for_notice(engine::Project& project, const Json& notice);

}  // namespace control_room::runner
