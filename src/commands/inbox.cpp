#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/views/notice_text.hpp"

namespace control_room::inbox_command {
namespace {

struct Inbox {
  std::vector<Need> needs;
};

void to_json(Json& json, const Inbox& inbox) { json["inbox"] = inbox.needs; }

void show(Page& page, const Inbox& inbox) {
  for (const auto& need : inbox.needs) show_need(page, need);
  if (inbox.needs.empty()) page.line("Nothing needs you.");
}

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  return reply_with(Inbox{load_inbox(project)});
}

}  // namespace

Command define() {
  return {.name = "inbox",
          .group = Group::Look,
          .permission = for_readers,
          .summary = "Show everything that needs you",
          .examples = {"inbox"},
          .run = run};
}

}  // namespace control_room::inbox_command
