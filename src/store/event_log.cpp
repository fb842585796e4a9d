#include "control_room/store/event_log.hpp"

#include <algorithm>

#include "control_room/sys/clock.hpp"
#include "control_room/sys/json_fields.hpp"
#include "first_of.hpp"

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
                       row.text(8)});
  }
  return entries;
}

}  // namespace

std::int64_t EventLog::append(const LogEntry& entry) {
  database_->execute("INSERT INTO event VALUES(NULL, ?, ?, ?, ?, ?, ?, ?, ?)", entry.key, entry.task.number,
                     entry.kind, to_text(entry.payload), entry.caller,
                     entry.created_at.empty() ? sys::timestamp() : entry.created_at, entry.cause,
                     entry.result);
  return database_->last_row_id();
}

void EventLog::set_result(std::int64_t sequence, const std::string& result) {
  database_->execute("UPDATE event SET result = ? WHERE sequence = ?", result, sequence);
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

std::vector<LogEntry> EventLog::load_pending(TaskId task) {
  return select_entries(*database_, "task = ? AND result IS NULL ORDER BY sequence", task.number);
}

std::vector<LogEntry> EventLog::load_outcomes(TaskId task, std::int64_t cause) {
  return select_entries(*database_, "task = ?1 AND sequence > ?2 AND cause = ?2 ORDER BY sequence",
                        task.number, cause);
}

std::vector<LogEntry> EventLog::load_page(const LogFilter& filter) {
  const auto condition = std::string(filter.task ? "task = ?1 AND " : "") +
                         "(?2 IS NULL OR kind = ?2) AND sequence > ?3 AND sequence < ?4 ORDER BY sequence " +
                         (filter.after ? "ASC" : "DESC") + " LIMIT ?5";
  auto entries = select_entries(*database_, condition, filter.task.value_or(TaskId{}).number, filter.kind,
                                filter.after.value_or(0), filter.before.value_or(INT64_MAX), filter.limit);
  if (!filter.after) std::reverse(entries.begin(), entries.end());
  return entries;
}

std::int64_t EventLog::last_sequence() { return database_->integer("SELECT max(sequence) FROM event"); }

}  // namespace control_room::store
