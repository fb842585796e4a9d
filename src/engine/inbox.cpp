#include "control_room/engine/inbox.hpp"

#include "control_room/domain/input.hpp"
#include "control_room/engine/outcomes.hpp"
#include "control_room/engine/permissions.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/engine/runs.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::engine {
namespace {

std::string review_summary(Project& project, TaskId task) {
  return text_at(project.store().load_document(task, "review"), "summary");
}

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

// Empty for a stage that is no news.
std::string event_of(std::string_view stage) {
  if (stage == "DONE" || stage == "PAUSED") return "landed";
  if (stage == "ASKING") return "asks";
  return stage == "REVIEW" || stage == "BLOCKED" ? sys::ascii_lower(stage) : "";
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
    auto need = describe("review", review_summary(project, task.id));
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
  if (text.empty() || !project.store().load_document(task, "question").is_null()) return;
  project.store().save_document(task, "question", {{"text", sys::shorten(text, limits::text)}});
}

Json find_notice(Project& project, std::int64_t sequence) {
  auto& store = project.store();
  const auto moment = store.begin(Access::Read);
  std::optional<store::Stint> found;
  bool is_current = true;
  store.stints().read_after(sequence, [&](const store::Stint& stint) {
    if (found && stint.task == found->task) is_current = false;
    if (!found && !event_of(stint.stage).empty()) found = stint;
    return is_current;
  });
  if (!found) return {};

  const auto task = store.require_task(found->task);
  auto need = is_current ? describe_need(project, task) : Json();
  auto text = found->stage == "REVIEW" ? review_summary(project, task.id) : found->note;
  if (found->stage == "ASKING") text = text_at(need, "text");
  return {{"sequence", found->sequence},
          {"event", event_of(found->stage)},
          {"createdAt", sys::timestamp(found->began)},
          {"projectRoot", project.root().string()},
          {"text", text_or_null(text)},
          {"task", describe_task(project, task)},
          {"need", std::move(need)}};
}

std::int64_t load_cursor(Project& project, const std::string& channel) {
  const auto stored = project.store().load_document(store::whole_project, "cursor-" + channel);
  return stored.is_null() ? 0 : stored.get<std::int64_t>();
}

void save_cursor(Project& project, const std::string& channel, std::int64_t sequence) {
  project.store().save_document(store::whole_project, "cursor-" + channel, sequence);
}

std::vector<std::string> list_channels(const Settings& settings) {
  std::vector<std::string> channels;
  if (settings.contains("notify")) channels.emplace_back("notify");
  for (const auto& user : list_setting(settings, "telegram.users")) channels.push_back("telegram:" + user);
  return channels;
}

void dispatch_notifier(Project& project) {
  if (!project.store().load_settings().contains("notify") ||
      find_notice(project, load_cursor(project, "notify")).is_null())
    return;
  sys::start_detached(own_command(project.site(), {"notify"}));
}

}  // namespace control_room::engine
