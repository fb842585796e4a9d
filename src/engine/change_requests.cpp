#include "control_room/engine/change_requests.hpp"

namespace control_room::engine {
namespace {

constexpr const char* series = "change-request";
constexpr const char* closed_count = "closed-change-requests";

}  // namespace

void add_change_request(Project& project, TaskId task, const std::string& text) {
  project.store().append_to_series(task, series, text);
}

void close_change_requests(Project& project, TaskId task) {
  if (const auto count = project.store().load_series(task, series).size(); count > 0)
    project.store().save_document(task, closed_count, count);
}

std::vector<std::string> load_change_requests(Project& project, TaskId task) {
  return Json(project.store().load_series(task, series)).get<std::vector<std::string>>();
}

std::vector<std::string> load_open_change_requests(Project& project, TaskId task) {
  auto texts = load_change_requests(project, task);
  if (const auto closed = texts.empty() ? Json() : project.store().load_document(task, closed_count);
      !closed.is_null())
    texts.erase(texts.begin(), texts.begin() + closed.get<std::ptrdiff_t>());
  return texts;
}

bool has_change_to_deliver(Project& project, const Task& task) {
  return task.pending_brief != 0 &&
         project.store().events().load(task.pending_brief).kind == spec_of(EventKind::Rework).name;
}

}  // namespace control_room::engine
