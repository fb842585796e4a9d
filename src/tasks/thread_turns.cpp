#include "control_room/tasks/thread_turns.hpp"

#include "control_room/domain/input.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/store/store.hpp"
#include "control_room/sys/process.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {

bool has_seen_hooks(Project& project) { return project.store().has_seen_hooks(); }

bool change_turn(Project& project, const std::string& thread, const std::function<void(Turn&)>& change) {
  auto transaction = project.store().begin(Access::Write);
  const auto before = project.find_turn(thread);
  auto turn = before.value_or(Turn{});
  change(turn);
  turn.must_end = turn.must_end && turn.open;
  if (turn == before) return false;
  project.store().save_turn(thread, turn);
  transaction.commit();
  return before && before->must_end && !turn.must_end;
}

bool is_still_in_turn(Project& project, const Task& task) {
  const auto turn = project.find_turn(task.thread_id);
  return turn && turn->open && turn->must_end && !task.is_at_work() && sys::is_running(turn->host_process);
}

void note_question(Project& project, TaskId task, const std::string& text) {
  if (!text.empty() && find_question(project, task).value_or("").empty())
    save_question(project, task, sys::shorten(text, limits::text));
}

}  // namespace control_room
