// The append-only history. A request is appended with no result and gets one when it is applied. What the
// Git steps then make of it is appended as further entries, which name the request as their cause.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "control_room/domain/events.hpp"
#include "control_room/store/database.hpp"
#include "control_room/sys/json.hpp"

namespace control_room::store {

// NOLINTNEXTLINE(bugprone-exception-escape): the check misreads Json's move constructor
struct LogEntry {
  std::int64_t sequence = 0;
  std::string key;
  TaskId task;
  std::string kind;
  Fields payload;
  std::string caller;  // the Codex thread that asked, if one did
  std::string created_at;
  std::int64_t cause = 0;
  Json result;  // null while the request is pending

  // The request that this entry records.
  [[nodiscard]] Event event() const;
};

struct LogFilter {
  std::optional<TaskId> task;
  std::string kind;
  std::optional<std::int64_t> after;  // if given, the first entries past it; otherwise the last
  std::optional<std::int64_t> before;
  std::int64_t limit = 100;
};

class EventLog {
 public:
  explicit EventLog(Database& database) : database_(&database) {}

  // Returns its sequence number. An entry with no time gets the present.
  std::int64_t append(const LogEntry& entry);
  void set_result(std::int64_t sequence, const Json& result);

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
