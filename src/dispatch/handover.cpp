#include "control_room/dispatch/handover.hpp"

#include "control_room/notify/outbox.hpp"
#include "control_room/tasks/thread_turns.hpp"

namespace control_room {
namespace {

bool is_on_desktop(Project& project, const std::string& thread) {
  return project.find_turn(thread).value_or(Turn{}).desktop;
}

Handover hand_over_all(Project& project, const Caller& caller, Titles titles,
                       const std::vector<Activation*>& activations) {
  if (!caller.channel.empty()) titles = Titles::StayDue;  // no model reads that reply
  const bool we_deliver = can_deliver(project);
  const bool caller_can = titles == Titles::Handed;

  Handover handover;
  for (auto* activation : activations) {
    const auto& task = activation->task;
    if (!task.has_chat()) continue;
    if (caller_can && (!we_deliver || task.thread_id == caller.thread)) {
      activation->sender = Sender::Caller;
      handover.briefs_for_caller.push_back(task.id);
      if (has_seen_hooks(project)) mark_brief_sent(project, task);
    } else if (we_deliver) {
      activation->sender = Sender::ControlRoom;
    }
  }

  for (const auto& task :
       caller_can || caller.reads_json ? take_retitled_tasks(project, titles) : std::vector<Task>()) {
    handover.titles.push_back(Title::of(task));
    if (!we_deliver || is_on_desktop(project, caller.thread) || is_on_desktop(project, task.thread_id))
      handover.titles_for_caller.push_back(task.id);
  }
  send_what_is_due(project);
  return handover;
}

}  // namespace

Handover hand_over(Project& project, const Caller& caller, Titles titles) {
  return hand_over_all(project, caller, titles, {});
}

HandedSettlement hand_over(Project& project, const Caller& caller, Titles titles,
                           const Settlement& settlement) {
  auto report = report_jobs(project, settlement, !settlement.waiting_for.empty());
  report.settled = settlement.settled;
  std::vector<Activation*> activations;
  if (report.activation) activations.push_back(&*report.activation);
  for (auto& activation : report.isolated_activations) activations.push_back(&activation);
  auto handover = hand_over_all(project, caller, titles, activations);
  return {std::move(report), std::move(handover)};
}

}  // namespace control_room
