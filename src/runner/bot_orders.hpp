// Carrying out what an allowed user says to the bot. Each function returns the messages to answer with.
#pragma once

#include "bot_messages.hpp"

namespace control_room::runner {

// `key` names the update, so that one which a crash makes us see twice is carried out once.
std::vector<Json> obey_press(engine::Project& project, const Press& press, const std::string& key);
std::vector<Json> obey_message(engine::Project& project, const Json& message, const std::string& key);

}  // namespace control_room::runner
