// Where notices go. Each channel has a cursor, which says how far it has been told.
#pragma once

#include "control_room/project/project.hpp"

namespace control_room {

// The `notify` setting's command.
inline constexpr const char* notify_channel = "notify";

inline std::string telegram_channel(const std::string& user) { return "telegram:" + user; }

// Those that the settings name.
std::vector<std::string> list_channels(const Settings& settings);

// Whether there is a notice that the channel has not been told.
bool is_behind(Project& project, const std::string& channel);

// An empty value removes the setting. A channel that it adds starts at the present, and is not told the past.
void change_setting(Project& project, const std::string& name, const std::string& value);

// Starts a detached `control-room notify`, if there is such a setting and it has anything to hear.
void start_notifier(Project& project);

}  // namespace control_room
