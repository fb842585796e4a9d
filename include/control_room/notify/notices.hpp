// The news that the user is sent: a task came to need review, asked, was blocked or landed, or its agent was
// paused.
#pragma once

#include <deque>

#include "control_room/domain/state_change.hpp"
#include "control_room/reports/inbox.hpp"

namespace control_room {

// The last three are told only by `work`, about itself.
enum class NoticeKind { Review, Asks, Blocked, Landed, Paused, Started, Scheduled, Waiting };
constexpr auto names_of(NoticeKind) {
  return std::array{"review", "asks", "blocked", "landed", "paused", "started", "scheduled", "waiting"};
}

// What follows the task's ID when a person is told, as "has landed".
std::string_view wording_of(NoticeKind kind);

struct Notice {
  NoticeKind kind = NoticeKind::Review;
  sys::Time time;
  std::optional<TaskView> task;
  std::string text;
  // The rest is for a notice of a state change.
  std::int64_t sequence = 0;
  std::string project_root;
  std::optional<Need> need;  // nothing if the task has moved on since
};

// Gives the notices past a point in the state history, oldest first. It reads each state change once.
class NoticeReader {
 public:
  NoticeReader(Project& project, std::int64_t after) : project_(project), read_(after) {}

  // Nothing if there are no more for now.
  std::optional<Notice> next();

 private:
  Project& project_;
  std::int64_t read_;
  std::deque<StateChange> unreported_;
  std::map<TaskId, std::int64_t> latest_changes_;
};

// Whether there is any notice past that point.
bool has_notice(Project& project, std::int64_t after);

std::int64_t last_state_change(Project& project);

}  // namespace control_room
