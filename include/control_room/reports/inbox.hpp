// What needs the user now.
#pragma once

#include "control_room/reports/task_view.hpp"
#include "control_room/train/train.hpp"

namespace control_room {

enum class NeedKind { Review, Answer, Permission, Unblock };
constexpr auto names_of(NeedKind) { return std::array{"review", "answer", "permission", "unblock"}; }

struct ChangeSize {
  std::size_t files = 0;
  std::size_t added_lines = 0;
  std::size_t removed_lines = 0;
};

// What would come of a task, if the reviews were approved in the inbox's order.
struct Outlook {
  TrainStatus status = TrainStatus::Held;
  bool has_checks = false;
  std::string failed_check;
  bool base_fails = false;
  bool is_stale = false;  // what it stands on has changed, and it has not been carried over yet
  std::vector<std::string> conflicts;
  std::vector<TaskId> conflicts_with;  // none if it is the base
};

struct Need {
  NeedKind kind = NeedKind::Review;
  TaskView task;
  std::string text;     // the report, the question, the request or the reason
  std::string problem;  // why an approval has just returned
  std::optional<PermissionRequest> request;
  std::optional<ChangeSize> size;  // these two are for a review, and the second only in the inbox
  std::optional<Outlook> outlook;
};

// What follows the task's ID when a person is told, as "is ready for review".
std::string_view wording_of(NeedKind kind);

std::optional<Need> find_need(Project& project, const Task& task);

// In queue order, except that the reviews are in landing order among themselves.
std::vector<Need> load_inbox(Project& project);

}  // namespace control_room
