// Giving tasks to Codex threads that were begun before ControlRoom, or without it.
#include <algorithm>

#include "context.hpp"
#include "control_room/agents/threads.hpp"
#include "control_room/domain/input.hpp"
#include "control_room/domain/titles.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"
#include "handover.hpp"

namespace control_room::commands {
namespace {

using agents::Thread;

std::string task_name(const Thread& thread) {
  const auto text = sys::trim(thread.name);
  const auto line = sys::printable(sys::trim(without_title_prefix(text.substr(0, text.find('\n')))));
  return line.empty() ? "Imported thread" : sys::shorten(line, limits::name - std::string_view("...").size());
}

class Catalogue {
 public:
  explicit Catalogue(Project& project) : project_(project) {
    for (auto& thread : agents::list_threads(server_, project.primary()))
      by_parent_[thread.parent].push_back(std::move(thread));
  }

  Json describe_children_of(const std::string& parent) {
    auto described = Json::array();
    for (const auto& thread : by_parent_[parent]) {
      const auto latest = agents::read_latest_turn(server_, thread.id);
      const auto membership = engine::load_membership(project_, thread.id);
      described.push_back({{"threadId", thread.id},
                           {"name", task_name(thread)},
                           {"updatedAt", sys::timestamp(thread.updated)},
                           {"request", text_or_null(sys::shorten(latest.request, limits::text))},
                           {"result", text_or_null(sys::shorten(latest.result, limits::text))},
                           {"outcome", text_or_null(latest.outcome)},
                           {"archived", thread.archived},
                           {"role", name_of(membership.role)},
                           {"taskId", membership.task ? Json(membership.task->id.text()) : Json()},
                           {"subagents", describe_children_of(thread.id)}});
    }
    return described;
  }

  // IDs begin with the time, so it is their ends that tell them apart.
  const Thread& require(std::string_view given) {
    constexpr std::size_t shortest = 4;
    const auto matches = [&](const Thread& thread) {
      return given.size() >= shortest && thread.id.ends_with(given);
    };
    const auto& threads = by_parent_[""];
    const auto count = std::count_if(threads.begin(), threads.end(), matches);
    if (count == 1) return *std::find_if(threads.begin(), threads.end(), matches);
    throw Error("UNKNOWN_THREAD",
                std::string(count == 0 ? "No" : "More than one") +
                    " top-level thread of this repository has the ID '" + sys::echo(given) + "'.",
                "Nothing was imported. `control-room import` lists them; a subagent stays with its parent.");
  }

 private:
  Project& project_;
  agents::AppServer server_;
  std::map<std::string, std::vector<Thread>> by_parent_;
};

}  // namespace

Reply import_threads(const Invocation& call) {
  auto project = open_project(call, call.has("THREAD") ? Access::Write : Access::Read);
  Catalogue catalogue(project);
  if (!call.has("THREAD")) return {{{"threads", catalogue.describe_children_of("")}}};

  const auto given = call.value("THREAD");
  std::vector<engine::TaskDraft> drafts;
  for (const auto id : sys::split(given, '\n')) {
    const auto& thread = catalogue.require(id);
    if (thread.id == project.record().console_thread)
      throw Error("CONSOLE_THREAD", thread.id + " is the console, which never has a task.",
                  "Nothing was imported. Leave it out.");
    drafts.push_back({.name = require_name(task_name(thread)), .thread = thread.id});
  }
  Json body{{"imported", Json::array()}};
  for (const auto& draft : drafts) {
    const auto registration =
        engine::register_task(project, draft, engine::Exclusions::Adopt, engine::Titles::StayDue);
    body["imported"].push_back(
        {{"created", registration.created}, {"task", engine::describe_task(project, registration.task)}});
  }
  hand_over(project, call.caller, titles_for(call), body);
  return {std::move(body)};
}

}  // namespace control_room::commands
