// The news that users are called for, and how far each channel has heard it.
#pragma once

#include "control_room/domain/settings.hpp"
#include "control_room/engine/project.hpp"

namespace control_room::engine {

// The first time past `sequence` that a task came to need review, asked, was blocked or landed:
// {sequence, event, createdAt, projectRoot, text, task, need}. `need` is null if the task has moved on since.
// Null if there is none.
Json find_notice(Project& project, std::int64_t sequence);

// How far a channel has been told. One that has just been set up starts at the present.
std::int64_t load_cursor(Project& project, const std::string& channel);
void save_cursor(Project& project, const std::string& channel, std::int64_t sequence);
// The channels that the settings name: "notify", and "telegram:USER" for each user.
std::vector<std::string> list_channels(const Settings& settings);

// Starts a detached `control-room notify`, if there is such a setting and it has anything to hear.
void dispatch_notifier(Project& project);

}  // namespace control_room::engine
