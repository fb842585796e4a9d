#include "control_room/store/event_log.hpp"

#include <algorithm>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/error.hpp"

namespace control_room::store {
namespace {

template <typename... Values>
std::vector<LogEntry> select_entries(Database& database, std::string_view condition,
                                     const Values&... values) {
  const auto sql =
      "SELECT sequence, key, task, kind, payload, caller, created_at, cause, result FROM event WHERE " +
      std::string(condition);
  std::vector<LogEntry> entries;
  for (Query row = database.query(sql, values...); row.next();) {
    entries.push_back({row.integer(0),
                       row.text(1),
                       {row.integer(2)},
                       row.text(3),
                       row.json(4).get<Fields>(),
                       row.text(5),
                       row.text(6),
                       row.integer(7),
                       row.json(8)});
  }
  return entries;
}

std::optional<LogEntry> first_of(std::vector<LogEntry> entries) {
  return entries.empty() ? std::nullopt : std::optional(std::move(entries.front()));
}

}  // namespace

Event LogEntry::event() const {
  const auto* spec = find_event_spec(kind);
  if (spec == nullptr)
    throw Error("UNKNOWN_EVENT", "This ControlRoom has no event " + kind + ".", "Make the request again.");
  return {spec->kind, task, payload, sequence};
}

std::int64_t EventLog::append(const LogEntry& entry) {
  database_->execute("INSERT INTO event VALUES(NULL, ?, ?, ?, ?, ?, ?, ?, ?)", entry.key, entry.task.number,
                     entry.kind, to_text(entry.payload), entry.caller,
                     entry.created_at.empty() ? sys::timestamp() : entry.created_at, entry.cause,
                     entry.result.is_null() ? "" : to_text(entry.result));
  return database_->last_row_id();
}

void EventLog::set_result(std::int64_t sequence, const Json& result) {
  database_->execute("UPDATE event SET result = ? WHERE sequence = ?", to_text(result), sequence);
}

LogEntry EventLog::load(std::int64_t sequence) {
  return select_entries(*database_, "sequence = ?", sequence).at(0);
}

std::optional<LogEntry> EventLog::find_by_key(const std::string& key) {
  return first_of(select_entries(*database_, "key = ?", key));
}

std::optional<LogEntry> EventLog::find_first_pending() {
  return first_of(select_entries(*database_, "result IS NULL ORDER BY sequence LIMIT 1"));
}

std::vector<LogEntry> EventLog::load_outcomes(TaskId task, std::int64_t cause) {
  return select_entries(*database_, "task = ?1 AND sequence > ?2 AND cause = ?2 ORDER BY sequence",
                        task.number, cause);
}

std::vector<LogEntry> EventLog::load_latest(std::optional<TaskId> task, std::int64_t count) {
  auto entries =
      task ? select_entries(*database_, "task = ? ORDER BY sequence DESC LIMIT ?", task->number, count)
           : select_entries(*database_, "1 ORDER BY sequence DESC LIMIT ?", count);
  std::reverse(entries.begin(), entries.end());
  return entries;
}

}  // namespace control_room::store
