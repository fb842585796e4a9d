#include "control_room/dispatch/command.hpp"
#include "control_room/notify/channels.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/records/delivery_records.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/child.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::notify_command {
namespace {

struct Sent {
  std::int64_t count = 0;
  bool left_to_another = false;

  [[nodiscard]] std::string message() const {
    if (left_to_another) return "Another process is sending them.";
    return count == 0 ? "Nothing was waiting." : sys::format("Sent {}.", count);
  }
};

void to_json(Json& json, const Sent& sent) { json = {{"sent", sent.count}, {"message", sent.message()}}; }

void show(Page& page, const Sent& sent) { page.line(sent.message()); }

void send(Project& project, const std::string& command, const Notice& notice) {
  constexpr std::chrono::seconds patience{60};
  constexpr std::size_t complaint_bytes = 600;
  std::string output;

  const auto status = sys::run_with_deadline(
      {{"sh", "-c", command}, project.root(), environment_for(project), as_json_text(notice) + "\n"},
      patience, [&](std::string_view text) { output = sys::tail(output.append(text), complaint_bytes); });
  if (status == 0) return;
  throw Error(ErrorCode::NotifyFailed,
              sys::format("The notify command {}. {}",
                          status ? sys::format("exited with status {}", *status) : "took over a minute",
                          sys::trim(output)),
              "The notification is kept, and is sent first next time.");
}

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Write);
  const auto settings = project.load_settings();
  if (!settings.contains("notify"))
    throw Error(ErrorCode::NoNotify, "This project has no notify command.",
                "Set one with `control-room config set notify COMMAND`.");

  // One sender at a time keeps the order. Others leave their notices to it, so it looks again after releasing
  // the lock.
  Sent sent;
  while (is_behind(project, notify_channel)) {
    const auto lock = sys::FileLock::acquire(project.state_folder() / "notify.lock", {});
    if (!lock) return reply_with(Sent{sent.count, true});
    for (NoticeReader notices(project, load_cursor(project, notify_channel));
         const auto notice = notices.next(); ++sent.count) {
      send(project, settings.at("notify"), *notice);
      save_cursor(project, notify_channel, notice->sequence);
    }
  }
  return reply_with(sent);
}

}  // namespace

Command define() {
  return {.name = "notify",
          .group = Group::Unattended,
          .permission = for_terminal,
          .summary = "Give the notify command what it has not yet heard",
          .examples = {"notify"},
          .run = run};
}

}  // namespace control_room::notify_command
