// Empties a project's outbox. Whatever it fails to send stays there for the next command's courier.
#include <unistd.h>

#include <cstdio>
#include <set>

#include "control_room/agents/app_server.hpp"
#include "control_room/codex/entry_points.hpp"
#include "control_room/domain/titles.hpp"
#include "control_room/engine/inbox.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/engine/settlement.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/lock.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::codex {
namespace {

constexpr unsigned patience_seconds = 30;

class Courier {
 public:
  explicit Courier(engine::Project& project) : project_(project) {}

  void empty_outbox() {
    for (auto outbox = load_untried(); !outbox.empty(); outbox = load_untried()) {
      for (const auto& [thread, turn] : outbox.interruptions) {
        call("turn/interrupt", {{"threadId", thread}, {"turnId", turn}});
        call("thread/backgroundTerminals/clean",
             {{"threadId", thread}});  // its commands outlive an interrupt
      }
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

  std::optional<Json> call(const char* method, const Json& parameters) {
    alarm(patience_seconds);  // a server that hangs must not keep the next courier out
    if (!server_) server_.emplace();
    return server_->call(method, parameters);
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

int run_courier(const std::vector<std::string>& arguments) {
  try {
    auto project = engine::Project::require(engine::locate(".", arguments.empty() ? "" : arguments.front()),
                                            engine::Access::Write);
    // One courier at a time, or an older title could overtake a newer.
    const auto take_turn = [&] {
      return sys::FileLock::acquire(project.state_folder() / "courier.lock",
                                    std::chrono::seconds(2 * patience_seconds));
    };
    if (!arguments.empty() && arguments.back() == "settle") {
      take_turn();  // the courier that interrupted the turn may still be ending its commands
      engine::settle(project, {.patience = engine::Patience::Wait});
      engine::dispatch_notifier(project);
    }

    if (!engine::can_reach_codex()) return 0;
    const auto lock = take_turn();
    if (lock) Courier(project).empty_outbox();
    return lock ? 0 : 1;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "error: %s\n", sys::printable(Error::from(failure).message_and_hint()).c_str());
    return 1;
  }
}

}  // namespace control_room::codex
