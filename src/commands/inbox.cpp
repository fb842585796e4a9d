#include "control_room/dispatch/command.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/tasks/outages.hpp"
#include "control_room/views/notice_text.hpp"

namespace control_room::inbox_command {
namespace {

struct Inbox {
  std::vector<Need> needs;
  std::map<std::string, Availability> paused_agents;
};

void to_json(Json& json, const Inbox& inbox) {
  json["inbox"] = inbox.needs;
  for (const auto& [agent, availability] : inbox.paused_agents)
    json["pausedAgents"].push_back({{"agent", agent},
                                    {"reason", availability.reason},
                                    {"nextTry", sys::timestamp(availability.next_try)}});
}

void show(Page& page, const Inbox& inbox) {
  for (const auto& need : inbox.needs) show_need(page, need);
  for (const auto& [agent, availability] : inbox.paused_agents)
    page.line("Outage: " + sys::printable(describe_pause(agent, availability)), Colour::Yellow);
  if (inbox.needs.empty() && inbox.paused_agents.empty()) page.line("Nothing needs you.");
}

Reply run(const Invocation& call) {
  auto project = open_project(call, Access::Read);
  return reply_with(Inbox{load_inbox(project), list_paused_agents(project)});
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
