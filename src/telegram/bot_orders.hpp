// Carrying out what an allowed user says to the bot. Each function returns the messages to answer with.
#pragma once

#include "bot_messages.hpp"

namespace control_room::telegram {

// `key` names the update, so that one which a crash makes us see twice is carried out once.
std::vector<BotMessage> obey_press(Project& project, const Press& press, const std::string& key);
std::vector<BotMessage> obey_message(Project& project, const Update& message, const std::string& key);

}  // namespace control_room::telegram
