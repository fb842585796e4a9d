#include "control_room/store/stint_log.hpp"

namespace control_room::store {

std::string_view stage_of(const Task& task) { return task.awaiting_user ? "ASKING" : name_of(task.state); }

void StintLog::append(const Task& task) {
  database_->execute("INSERT INTO stint VALUES(NULL, ?, ?, ?, ?)", task.id.number, stage_of(task),
                     sys::to_stored(sys::now()),
                     task.state == TaskState::Blocked ? task.blocked_reason : task.landed_commit.hex);
}

void StintLog::read_after(std::int64_t sequence, const std::function<bool(const Stint&)>& visit) {
  auto row = database_->query("SELECT * FROM stint WHERE sequence > ? ORDER BY sequence", sequence);
  while (row.next()) {
    if (!visit(
            {row.integer(0), {row.integer(1)}, row.text(2), sys::from_stored(row.integer(3)), row.text(4)}))
      return;
  }
}

std::int64_t StintLog::last_sequence() { return database_->integer("SELECT max(sequence) FROM stint"); }

}  // namespace control_room::store
