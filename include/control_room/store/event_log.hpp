// The append-only history of requests, and of what came of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "control_room/domain/log_entry.hpp"
#include "control_room/store/database.hpp"

namespace control_room::store {

class EventLog {
 public:
  explicit EventLog(Database& database) : database_(&database) {}

  // Returns its sequence number. An entry with no time gets the present.
  std::int64_t append(const LogEntry& entry);
  void set_result(std::int64_t sequence, const std::string& result);

  LogEntry load(std::int64_t sequence);
  std::optional<LogEntry> find_by_key(const std::string& key);
  std::optional<LogEntry> find_first_pending();
  // Oldest first.
  std::vector<LogEntry> load_pending(TaskId task);
  // What came of the request numbered `cause`, oldest first.
  std::vector<LogEntry> load_outcomes(TaskId task, std::int64_t cause);
  // Oldest first.
  std::vector<LogEntry> load_page(const LogFilter& filter);
  // 0 if the log is empty.
  std::int64_t last_sequence();

 private:
  Database* database_;
};

}  // namespace control_room::store
