#include "control_room/engine/outbox.hpp"

#include "control_room/domain/titles.hpp"
#include "control_room/engine/callers.hpp"
#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/notices.hpp"
#include "control_room/sys/process.hpp"

namespace control_room::engine {

namespace {

constexpr const char* former_threads_kind = "former-threads";

Fields load_former_threads(Project& project) {
  const auto stored = project.store().load_document(store::whole_project, former_threads_kind);
  return stored.is_null() ? Fields() : stored.get<Fields>();
}

}  // namespace

fs::path shared_server_socket() { return codex_home() / "app-server-control/app-server-control.sock"; }

bool can_reach_codex() {
  return sys::find_program("codex") || sys::accepts_connections(shared_server_socket());
}

bool can_deliver(Project& project) { return project.store().has_seen_hooks() && can_reach_codex(); }

Outbox load_outbox(Project& project) {
  auto& store = project.store();
  const auto moment = store.begin(Access::Read);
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

void retire_title(Project& project, const Task& task) {
  if (task.thread_id.empty() || !project.store().has_seen_hooks()) return;
  auto threads = load_former_threads(project);
  threads[task.thread_id] = task.name;
  project.store().save_document(store::whole_project, former_threads_kind, threads);
}

void mark_titles_sent(Project& project, const Outbox& outbox) {
  auto& store = project.store();
  auto transaction = store.begin(Access::Write);
  if (!outbox.former_threads.empty()) {
    auto threads = load_former_threads(project);
    std::erase_if(threads, [&](const auto& each) { return outbox.former_threads.contains(each.first); });
    store.save_document(store::whole_project, former_threads_kind, threads);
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
  auto current = project.store().require_task(task.id);
  current.sent_brief = task.pending_brief;
  // Without hooks nothing acknowledges it, and a model would be told to send it again.
  if (!project.store().has_seen_hooks() && current.pending_brief == task.pending_brief)
    current.pending_brief = 0;
  project.store().save(current);
  transaction.commit();
}

bool acknowledge_brief(Project& project, TaskId task, std::int64_t activation) {
  auto transaction = project.store().begin(Access::Write);
  auto current = project.store().require_task(task);
  if (activation == 0 || current.pending_brief != activation) return false;
  current.pending_brief = 0;
  project.store().save(current);
  transaction.commit();
  return true;
}

void dispatch_courier(Project& project, Errand errand) {
  sys::start_detached(
      own_command(project.site(), {"deliver", errand == Errand::SettleAndDeliver ? "settle" : "send"}));
}

void dispatch_what_is_due(Project& project) {
  if (!load_outbox(project).empty() && can_reach_codex()) dispatch_courier(project, Errand::Deliver);
  dispatch_notifier(project);
}

bool is_still_in_turn(Project& project, const Task& task) {
  const auto turn = project.store().find_turn(task.thread_id);
  return turn && turn->open && turn->must_end && !task.is_at_work() && sys::is_running(turn->host_process);
}

}  // namespace control_room::engine
