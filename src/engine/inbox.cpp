#include "control_room/engine/inbox.hpp"

#include "control_room/domain/input.hpp"
#include "control_room/engine/leases.hpp"
#include "control_room/engine/outcomes.hpp"
#include "control_room/engine/permissions.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::engine {
namespace {

// Why the task is back in review, if an approval has just returned.
Json describe_problem(Project& project, TaskId task) {
  const auto last = project.store().events().load_page({.task = task, .limit = 1});
  return !last.empty() && last.front().kind == outcome::returned
             ? last.front().result.at("error").at("message")
             : Json();
}

Json describe_request(const PermissionRequest& request) {
  return {{"requestId", request.id},
          {"kind", request.kind},
          {"text", request.text},
          {"folder", text_or_null(request.folder)},
          {"reason", text_or_null(request.reason)},
          {"expiresAt", sys::timestamp(request.expires)}};
}

}  // namespace

Json describe_need(Project& project, const Task& task) {
  const auto describe = [&](const char* need, std::string_view text) {
    return Json{{"need", need},
                {"task", describe_task(project, task)},
                {"text", text_or_null(text)},
                {"commitMessage", nullptr},
                {"problem", nullptr},
                {"request", nullptr}};
  };
  if (task.state == TaskState::Blocked) return describe("unblock", task.blocked_reason);
  if (task.state == TaskState::Review) {
    auto need = describe("review", load_review_summary(project, task.id));
    need["commitMessage"] = text_or_null(task.proposed_subject);
    need["problem"] = describe_problem(project, task.id);
    return need;
  }
  if (task.state != TaskState::Running) return {};
  if (const auto request = find_permission_request(project, task.id)) {
    if (request->allowed || !is_leased(project, task.id)) return {};
    auto need = describe("permission", request->text);
    need["request"] = describe_request(*request);
    return need;
  }
  return task.awaiting_user
             ? describe("answer", text_at(project.store().load_document(task.id, "question"), "text"))
             : Json();
}

Json describe_inbox(Project& project) {
  const auto moment = project.store().begin(Access::Read);
  auto inbox = Json::array();
  for (const auto& task : project.store().load_tasks_needing_user()) {
    if (auto need = describe_need(project, task); !need.is_null()) inbox.push_back(std::move(need));
  }
  return inbox;
}

void note_question(Project& project, TaskId task, const std::string& text) {
  if (text.empty() || !text_at(project.store().load_document(task, "question"), "text").empty()) return;
  project.store().save_document(task, "question", {{"text", sys::shorten(text, limits::text)}});
}

std::string load_review_summary(Project& project, TaskId task) {
  return text_at(project.store().load_document(task, "review"), "summary");
}

}  // namespace control_room::engine
