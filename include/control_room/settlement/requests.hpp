#pragma once

#include <string>

#include "control_room/domain/log_entry.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

struct Submission {
  LogEntry entry;
  bool created = false;
};

// Records a request for the next settlement, or refuses it with nothing stored. Repeating `key` with the same
// request returns the first entry. An empty key gets a new one.
Submission submit(Project& project, const Event& event, const std::string& key, const std::string& caller);

// Applies every pending request, in order, and returns them with their results.
std::vector<LogEntry> apply_pending(Project& project);
// A request as it now stands in the log.
LogEntry reload(Project& project, const LogEntry& request);

}  // namespace control_room
