#include "control_room/engine/notices.hpp"

#include "control_room/engine/callers.hpp"
#include "control_room/engine/inbox.hpp"
#include "control_room/engine/reports.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::engine {
namespace {

// Empty for a stage that is no news.
std::string event_of(std::string_view stage) {
  if (stage == "DONE" || stage == "PAUSED") return "landed";
  if (stage == "ASKING") return "asks";
  return stage == "REVIEW" || stage == "BLOCKED" ? sys::ascii_lower(stage) : "";
}

}  // namespace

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
  auto text = found->stage == "REVIEW" ? load_review_summary(project, task.id) : found->note;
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
