#include "control_room/notify/outbox.hpp"

#include "control_room/domain/titles.hpp"
#include "control_room/notify/channels.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/store/store.hpp"
#include "control_room/tasks/thread_turns.hpp"

namespace control_room {

namespace {

// Whether the brief that the task waits for is there to carry a request for changes.
bool has_change_to_deliver(Project& project, const Task& task) {
  return project.store().events().load(task.pending_brief).event_kind() == EventKind::Rework;
}

}  // namespace

fs::path shared_server_socket() { return codex_home() / "app-server-control/app-server-control.sock"; }

bool can_reach_codex() {
  return sys::find_program("codex") || sys::accepts_connections(shared_server_socket());
}

bool can_deliver(Project& project) { return project.store().has_seen_hooks() && can_reach_codex(); }

Outbox load_outbox(Project& project) {
  auto& store = project.store();
  const auto moment = project.begin_reading();
  Outbox outbox{store.load_tasks_with_unsent_titles(), load_former_threads(project)};
  for (auto& task : store.load_engaged_tasks()) {
    if (task.state == TaskState::Canceled && task.has_chat() && is_still_in_turn(project, task)) {
      outbox.interruptions.push_back({task.thread_id, store.find_turn(task.thread_id).value().id});
    }
    // Without hooks, briefs are the calling model's to send; but a request
    // for changes may have no such caller.
    if (task.pending_brief != 0 && task.pending_brief != task.sent_brief &&
        (store.has_seen_hooks() || has_change_to_deliver(project, task)))
      outbox.briefs.push_back(std::move(task));
  }
  return outbox;
}

void mark_titles_sent(Project& project, const Outbox& outbox) {
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  if (!outbox.former_threads.empty()) {
    auto threads = load_former_threads(project);
    std::erase_if(threads, [&](const auto& each) { return outbox.former_threads.contains(each.first); });
    save_former_threads(project, threads);
  }
  for (const auto& sent : outbox.titles) {
    const auto now = store.require_task(sent.id);
    if (now.thread_id != sent.thread_id || title_of(now) != title_of(sent)) continue;
    store.mark_title_sent(sent.id);
    if (!store.find_turn(sent.thread_id).value_or(Turn{}).desktop) store.mark_title_handed(sent);
  }
  transaction.commit();
}

void mark_brief_sent(Project& project, const Task& task) {
  auto transaction = project.store().begin(Access::Write);
  auto current = project.require_task(task.id);
  current.sent_brief = task.pending_brief;
  // Without hooks nothing acknowledges it, and a model would be told to send it again.
  if (!project.store().has_seen_hooks() && current.pending_brief == task.pending_brief)
    current.pending_brief = 0;
  project.store().save(current);
  transaction.commit();
}

bool acknowledge_brief(Project& project, TaskId task, std::int64_t activation) {
  auto transaction = project.store().begin(Access::Write);
  auto current = project.require_task(task);
  if (activation == 0 || current.pending_brief != activation) return false;
  current.pending_brief = 0;
  project.store().save(current);
  transaction.commit();
  return true;
}

void start_delivery(Project& project, Delivery when) {
  sys::start_detached(
      own_command(project.location(), {"deliver", when == Delivery::AfterSettling ? "settle" : "send"}));
}

void send_what_is_due(Project& project) {
  if (!load_outbox(project).empty() && can_reach_codex()) start_delivery(project, Delivery::AtOnce);
  start_notifier(project);
}

}  // namespace control_room
