#include "control_room/store/state_history.hpp"

namespace control_room::store {

namespace {

// A remark is stored in place of the state that it implies.
StateChange read_state_change(const Query& row) {
  const auto name = row.text(2);
  const auto remark = parse_name<Remark>(name).value_or(Remark::None);
  const auto implied = remark == Remark::Unchanged ? TaskState::Review : TaskState::Running;
  return {.sequence = row.integer(0),
          .task = {row.integer(1)},
          .state = remark == Remark::None ? parse_state(name).value() : implied,
          .remark = remark,
          .time = sys::from_stored(row.integer(3)),
          .note = row.text(4)};
}

}  // namespace

void StateHistory::append(const Task& task) {
  database_->execute("INSERT INTO stint VALUES(NULL, ?, ?, ?, ?)", task.id.number,
                     task.awaiting_user ? name_of(Remark::Asking) : name_of(task.state),
                     sys::to_stored(sys::now()),
                     task.state == TaskState::Blocked ? task.blocked_reason : task.landed_commit.hex);
}

void StateHistory::append_outage(TaskId task, const std::string& reason) {
  database_->execute("INSERT INTO stint VALUES(NULL, ?, ?, ?, ?)", task.number, name_of(Remark::Outage),
                     sys::to_stored(sys::now()), reason);
}

void StateHistory::mark_unchanged(TaskId task) {
  database_->execute(
      "UPDATE stint SET stage = ? WHERE sequence = (SELECT sequence FROM stint WHERE task = ? ORDER BY "
      "sequence DESC LIMIT 1)",
      name_of(Remark::Unchanged), task.number);
}

void StateHistory::read_after(std::int64_t sequence, const std::function<bool(const StateChange&)>& visit) {
  auto row = database_->query("SELECT * FROM stint WHERE sequence > ? ORDER BY sequence", sequence);
  while (row.next()) {
    if (!visit(read_state_change(row))) return;
  }
}

std::int64_t StateHistory::last_sequence() { return database_->integer("SELECT max(sequence) FROM stint"); }

}  // namespace control_room::store
