// Empties a project's outbox. Whatever it fails to send stays there for the next command's courier.

#include <set>

#include "control_room/agents/app_server.hpp"
#include "control_room/codex/entry_points.hpp"
#include "control_room/domain/titles.hpp"
#include "control_room/engine/notices.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/engine/settlement.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/lock.hpp"

namespace control_room::codex {
namespace {

class Courier {
 public:
  explicit Courier(engine::Project& project) : project_(project) {}

  void empty_outbox() {
    for (auto outbox = load_untried(); !outbox.empty(); outbox = load_untried()) {
      for (const auto& [thread, turn] : outbox.interruptions) server().stop(thread, turn);
      for (const auto& [thread, name] : outbox.former_threads)
        call("thread/name/set", {{"threadId", thread}, {"name", name}});
      // A thread that Codex no longer knows refuses its title, and would for ever.
      for (const auto& task : outbox.titles)
        call("thread/name/set", {{"threadId", task.thread_id}, {"name", title_of(task)}});
      engine::mark_titles_sent(project_, outbox);
      for (const auto& task : outbox.briefs) send_brief(task);
    }
  }

 private:
  engine::Outbox load_untried() {
    auto outbox = engine::load_outbox(project_);
    std::erase_if(outbox.briefs,
                  [&](const Task& task) { return !tried_briefs_.insert(task.pending_brief).second; });
    std::erase_if(outbox.interruptions,
                  [&](const auto& each) { return !tried_turns_.insert(each.turn).second; });
    return outbox;
  }

  agents::AppServer& server() { return server_ ? *server_ : server_.emplace(); }
  std::optional<Json> call(const char* method, const Json& parameters) {
    return server().call(method, parameters);
  }

  void send_brief(const Task& task) {
    const Json thread{{"threadId", task.thread_id}};
    auto message = thread;
    message["clientUserMessageId"] = "control-room-" + std::to_string(task.pending_brief);
    message["input"].push_back(
        {{"type", "text"}, {"text", engine::describe_brief(project_, task).at("instruction")}});
    if (!call("thread/queue/add", message)) return;
    sys::fault_point("brief sent");
    engine::mark_brief_sent(project_, task);
    if (!server_->is_shared()) return;

    // A queued message waits if its thread is not loaded, or if its last turn was interrupted.
    const auto status =
        call("thread/read", thread).value_or(Json::object()).value("/thread/status/type"_json_pointer, "");
    if (status == "notLoaded") call("thread/resume", {{"threadId", task.thread_id}, {"excludeTurns", true}});
    if (status != "active") call("thread/queue/start", thread);
  }

  engine::Project& project_;
  std::optional<agents::AppServer> server_;
  std::set<std::int64_t> tried_briefs_;
  std::set<std::string> tried_turns_;
};

}  // namespace

commands::Reply deliver(const commands::Invocation& call) {
  auto project = commands::open_project(call, engine::Access::Write);
  // One courier at a time, or an older title could overtake a newer.
  const auto take_turn = [&] {
    return sys::FileLock::acquire(project.state_folder() / "courier.lock", std::chrono::minutes(2));
  };
  if (call.value("ERRAND") == "settle") {
    take_turn();  // the courier that interrupted the turn may still be ending its commands
    engine::settle(project, {.patience = engine::Patience::Wait});
    engine::dispatch_notifier(project);
  }
  if (const auto lock = engine::can_reach_codex() ? take_turn() : std::nullopt)
    Courier(project).empty_outbox();
  return {};
}

}  // namespace control_room::codex
