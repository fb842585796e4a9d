#include "control_room/store/state_history.hpp"

namespace control_room::store {

namespace {

// Stored in place of RUNNING while the task waits for the user.
constexpr std::string_view asking = "ASKING";

StateChange read_state_change(const Query& row) {
  const auto state = row.text(2);
  return {.sequence = row.integer(0),
          .task = {row.integer(1)},
          .state = state == asking ? TaskState::Running : parse_state(state).value(),
          .is_asking = state == asking,
          .time = sys::from_stored(row.integer(3)),
          .note = row.text(4)};
}

}  // namespace

void StateHistory::append(const Task& task) {
  database_->execute("INSERT INTO stint VALUES(NULL, ?, ?, ?, ?)", task.id.number,
                     task.awaiting_user ? asking : name_of(task.state), sys::to_stored(sys::now()),
                     task.state == TaskState::Blocked ? task.blocked_reason : task.landed_commit.hex);
}

void StateHistory::read_after(std::int64_t sequence, const std::function<bool(const StateChange&)>& visit) {
  auto row = database_->query("SELECT * FROM stint WHERE sequence > ? ORDER BY sequence", sequence);
  while (row.next()) {
    if (!visit(read_state_change(row))) return;
  }
}

std::int64_t StateHistory::last_sequence() { return database_->integer("SELECT max(sequence) FROM stint"); }

}  // namespace control_room::store
