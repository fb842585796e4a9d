// What needs the user now.
#pragma once

#include "control_room/records/run_records.hpp"
#include "control_room/reports/task_view.hpp"

namespace control_room {

enum class NeedKind { Review, Answer, Permission, Unblock };
constexpr auto names_of(NeedKind) { return std::array{"review", "answer", "permission", "unblock"}; }

struct Need {
  NeedKind kind = NeedKind::Review;
  TaskView task;
  std::string text;     // the report, the question, the request or the reason
  std::string problem;  // why an approval has just returned
  std::optional<PermissionRequest> request;
};

// What follows the task's ID when a person is told, as "is ready for review".
std::string_view wording_of(NeedKind kind);

std::optional<Need> find_need(Project& project, const Task& task);

// In queue order.
std::vector<Need> load_inbox(Project& project);

}  // namespace control_room
