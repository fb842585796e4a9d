// How far messages have got, in both directions.
#pragma once

#include "control_room/project/project.hpp"
#include "control_room/sys/clock.hpp"

namespace control_room {

// The last state change that a notification channel has been told of.
std::int64_t load_cursor(Project& project, const std::string& channel);
void save_cursor(Project& project, const std::string& channel, std::int64_t sequence);

// The threads that have handed their task over, each with the plain title that it has yet to be given.
using FormerThreads = std::map<std::string, std::string>;

FormerThreads load_former_threads(Project& project);
void save_former_threads(Project& project, const FormerThreads& threads);

// The next update that a Telegram bot should ask for.
struct BotOffset {
  std::int64_t next_update = 0;
  sys::Time saved_at;
};

std::optional<BotOffset> find_bot_offset(Project& project, const std::string& bot);
void save_bot_offset(Project& project, const std::string& bot, const BotOffset& offset);

}  // namespace control_room
