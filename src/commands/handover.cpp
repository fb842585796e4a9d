#include "handover.hpp"

#include "control_room/engine/outbox.hpp"

namespace control_room::commands {

void hand_over(Project& project, const Caller& caller, engine::Titles titles, Json& body) {
  if (!caller.channel.empty()) titles = engine::Titles::StayDue;  // no model reads that reply
  const bool we_deliver = engine::can_deliver(project);
  const bool caller_can = titles == engine::Titles::Handed;
  auto briefs = Json::array();
  const auto choose_sender = [&](Json& activation) {
    if (activation.at("activated") != true) return;
    const auto task = project.store().require_task(TaskId::require(text_at(activation.at("task"), "taskId")));
    const bool theirs = task.has_chat() && caller_can && (!we_deliver || task.thread_id == caller.thread);
    activation["sender"] =
        theirs ? Json("caller") : (we_deliver && task.has_chat() ? Json("control-room") : Json());
    if (!theirs) return;
    briefs.push_back(task.id.text());
    if (project.store().has_seen_hooks()) engine::mark_brief_sent(project, task);
  };
  if (body.contains("activation")) {
    choose_sender(body["activation"]);
    for (auto& activation : body["isolatedActivations"]) choose_sender(activation);
  }

  const auto on_desktop = [&](const std::string& thread) {
    return project.store().find_turn(thread).value_or(Turn{}).desktop;
  };
  auto updates =
      caller_can || caller.reads_json ? engine::take_title_updates(project, titles) : Json::array();
  auto left = Json::array();
  for (const auto& update : updates) {
    if (!we_deliver || on_desktop(caller.thread) || on_desktop(text_at(update, "threadId")))
      left.push_back(update.at("taskId"));
  }
  body["titleUpdates"] = std::move(updates);
  body["leftForCaller"] = {{"titles", std::move(left)}, {"briefs", std::move(briefs)}};
  engine::dispatch_what_is_due(project);
}

}  // namespace control_room::commands
