// An entry of the event log. A request is appended with no result, and gets one when it is applied. What the
// Git steps then make of it is appended as further entries, which name the request as their cause.
#pragma once

#include "control_room/domain/event.hpp"

namespace control_room {

struct LogEntry {
  std::int64_t sequence = 0;
  std::string key;
  TaskId task;
  std::string kind;
  Fields payload;
  std::string caller;  // the Codex thread that asked, if one did
  std::string created_at;
  std::int64_t cause = 0;
  std::string result;  // JSON; see records/outcomes.hpp and protocol/request_results.hpp

  [[nodiscard]] bool is_pending() const { return result.empty(); }

  // Nothing unless it records a request that this program knows.
  [[nodiscard]] std::optional<EventKind> event_kind() const;

  // The same request, in full. Throws if there is none.
  [[nodiscard]] Event event() const;
};

struct LogFilter {
  std::optional<TaskId> task;
  std::string kind;
  std::optional<std::int64_t> after;  // if given, the first entries past it; otherwise the last
  std::optional<std::int64_t> before;
  std::int64_t limit = 100;
};

}  // namespace control_room
