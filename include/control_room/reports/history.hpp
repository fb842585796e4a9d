// Reading the event log.
#pragma once

#include "control_room/domain/log_entry.hpp"
#include "control_room/project/project.hpp"

namespace control_room {

struct HistoryPage {
  std::vector<LogEntry> entries;  // oldest first
  bool has_more = false;          // the limit left some out
};

HistoryPage load_history(Project& project, LogFilter filter);

// 0 if the log is empty.
std::int64_t last_logged(Project& project);

// Whether a request with that event key has been recorded.
bool has_request(Project& project, const std::string& key);

}  // namespace control_room
