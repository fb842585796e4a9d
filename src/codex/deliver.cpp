// Empties a project's outbox. Whatever it fails to send stays there for the next delivery.
#include <set>

#include "control_room/agents/codex_client.hpp"
#include "control_room/dispatch/command.hpp"
#include "control_room/notify/channels.hpp"
#include "control_room/notify/outbox.hpp"
#include "control_room/settlement/settlement.hpp"
#include "control_room/sys/fault.hpp"

namespace control_room::deliver_command {
namespace {

constexpr Option when{"WHEN", "send|settle", "Whether to settle first; send by default"};

class Deliverer {
 public:
  explicit Deliverer(Project& project) : project_(project) {}

  void empty_outbox() {
    for (auto outbox = load_untried(); !outbox.empty(); outbox = load_untried()) {
      for (const auto& [thread, turn] : outbox.interruptions) codex().stop(thread, turn);
      for (const auto& [thread, name] : outbox.former_threads) codex().set_title(thread, name);
      // A thread that Codex no longer knows refuses its title, and would for ever.
      for (const auto& task : outbox.titles) codex().set_title(task.thread_id, title_of(task));
      mark_titles_sent(project_, outbox);
      for (const auto& task : outbox.briefs) send_brief(task);
    }
  }

 private:
  Outbox load_untried() {
    auto outbox = load_outbox(project_);
    std::erase_if(outbox.briefs,
                  [&](const Task& task) { return !tried_briefs_.insert(task.pending_brief).second; });
    std::erase_if(outbox.interruptions,
                  [&](const auto& each) { return !tried_turns_.insert(each.turn).second; });
    return outbox;
  }

  agents::CodexClient& codex() { return codex_ ? *codex_ : codex_.emplace(); }

  void send_brief(const Task& task) {
    const auto id = "control-room-" + std::to_string(task.pending_brief);
    if (!codex().queue_message(task.thread_id, id, write_instruction(project_, task))) return;
    sys::fault_point("brief sent");
    mark_brief_sent(project_, task);
    codex().wake(task.thread_id);
  }

  Project& project_;
  std::optional<agents::CodexClient> codex_;
  std::set<std::int64_t> tried_briefs_;
  std::set<std::string> tried_turns_;
};

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  // One delivery at a time, or an older title could overtake a newer.
  const auto take_lock = [&] {
    return sys::FileLock::acquire(project.state_folder() / "deliver.lock", std::chrono::minutes(2));
  };
  if (call.value(when) == "settle") {
    take_lock();  // the delivery that interrupted the turn may still be ending its commands
    settle(project, {.patience = Patience::Wait});
    start_notifier(project);
  }
  if (const auto lock = can_reach_codex() ? take_lock() : std::nullopt) Deliverer(project).empty_outbox();
  return {};
}

}  // namespace

Command define() {
  return {.name = "deliver",
          .group = Group::Internal,
          .permission = for_terminal,
          .summary = "Send the titles and briefs that are due; other commands start this",
          .options = {when},
          .run = run,
          .runs_until_stopped = true};
}

}  // namespace control_room::deliver_command
