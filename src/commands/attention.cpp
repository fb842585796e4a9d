// Commands for what needs the user, and for telling them of it.
#include <fmt/format.h>

#include "authority.hpp"
#include "control_room/engine/callers.hpp"
#include "control_room/engine/inbox.hpp"
#include "control_room/engine/notices.hpp"
#include "control_room/engine/permissions.hpp"
#include "control_room/sys/child.hpp"
#include "control_room/sys/lock.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"

namespace control_room::commands {
namespace {

constexpr const char* channel = "notify";

void send(Project& project, const std::string& command, const Json& notice) {
  constexpr std::chrono::seconds patience{60};
  constexpr std::size_t complaint_bytes = 600;
  std::string output;

  const auto status = sys::run_with_deadline(
      {{"sh", "-c", command}, project.root(), engine::environment_for(project), to_text(notice) + "\n"},
      patience, [&](std::string_view text) { output = sys::tail(output.append(text), complaint_bytes); });
  if (status == 0) return;
  throw Error("NOTIFY_FAILED",
              fmt::format("The notify command {}. {}",
                          status ? fmt::format("exited with status {}", *status) : "took over a minute",
                          sys::trim(output)),
              "The notification is kept, and is sent first next time.");
}

}  // namespace

Reply inbox(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  return {{{"inbox", engine::describe_inbox(project)}}};
}

Reply permit(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  if (is_automatic(project, call.caller))
    throw Error("NOT_PERMITTED", "Only the user can answer an agent's request.",
                "Ask the user to do it in a terminal.");
  const auto task = require_task(project, call);
  const bool allowed = !call.has("--decline");
  engine::answer_permission(project, task.id, call.value("--request"), allowed, call.caller.channel);
  return {{{"taskId", task.id.text()},
           {"allowed", allowed},
           {"message", (allowed ? "Allowed. " : "Declined. ") + task.id.text() + "'s agent goes on."}}};
}

Reply notify(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  auto settings = project.store().load_settings();
  if (!settings.contains("notify"))
    throw Error("NO_NOTIFY", "This project has no notify command.",
                "Set one with `control-room config set notify COMMAND`.");

  // One sender at a time keeps the order. It looks again after letting go, for what others have left to it.
  const auto next = [&] { return engine::find_notice(project, engine::load_cursor(project, channel)); };
  std::int64_t sent = 0;
  while (!next().is_null()) {
    const auto lock = sys::FileLock::acquire(project.state_folder() / "notify.lock", {});
    if (!lock) return {{{"sent", sent}, {"message", "Another process is sending them."}}};
    for (auto notice = next(); !notice.is_null(); notice = next(), ++sent) {
      send(project, settings.at("notify"), notice);
      engine::save_cursor(project, channel, notice.at("sequence").get<std::int64_t>());
    }
  }
  return {{{"sent", sent}, {"message", sent == 0 ? "Nothing was waiting." : fmt::format("Sent {}.", sent)}}};
}

}  // namespace control_room::commands
