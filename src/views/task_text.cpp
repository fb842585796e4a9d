#include "control_room/views/task_text.hpp"

#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {

std::string in_words(std::string_view name) {
  std::string words;
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z' && name.front() >= 'a') words += ' ';
    words += letter == '_' ? ' ' : letter;
  }
  return sys::ascii_lower(words);
}

Cell state_cell(TaskState state) { return {std::string(name_of(state)), spec_of(state).colour}; }

std::string describe_wait(const TaskView& task) {
  if (task.waits.empty()) return "";
  const auto& wait = task.waits.front();
  return wait.reason == WaitReason::Answer ? wait.text + " 👉" : wait.text;
}

std::string describe_counts(const StateCounts& counts) {
  std::vector<std::string> parts;
  for (const auto& [state, count] : counts.by_state) {
    if (count != 0) parts.push_back(sys::format("{} {}", count, in_words(name_of(state))));
  }
  return parts.empty() ? "none yet" : sys::join(parts, ", ");
}

std::vector<Row> card_rows(const Card& card) {
  std::vector<Row> rows;
  add_labeled(rows, "Goal", card.goal);
  for (const auto& list : card_lists) {
    for (const auto& item : card.*list.items) add_labeled(rows, list.label, item);
  }
  return rows;
}

}  // namespace control_room
