// Giving tasks to Codex threads that were begun before ControlRoom, or without it.
#include "control_room/agents/codex_client.hpp"
#include "control_room/dispatch/command.hpp"
#include "control_room/dispatch/handover.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/tasks/registry.hpp"

namespace control_room::import_command {
namespace {

using agents::Thread;

constexpr Option thread_ids{"THREAD", "THREAD", "A thread's ID, or its end; repeats", false, true};

std::string task_name(const Thread& thread) {
  const auto text = sys::trim(thread.name);
  const auto line = sys::printable(sys::trim(without_title_prefix(text.substr(0, text.find('\n')))));
  return line.empty() ? "Imported thread" : sys::shorten(line, limits::name - std::string_view("...").size());
}

struct ListedThread {
  Thread thread;
  agents::LatestTurn latest;
  Membership membership;
  std::vector<ListedThread> subagents;
};

void to_json(Json& json, const ListedThread& listed) {
  const auto& [thread, latest, membership, subagents] = listed;
  json = {{"threadId", thread.id},
          {"name", task_name(thread)},
          {"updatedAt", sys::timestamp(thread.updated)},
          {"request", or_null(sys::shorten(latest.request, limits::text))},
          {"result", or_null(sys::shorten(latest.result, limits::text))},
          {"outcome", or_null(latest.outcome)},
          {"archived", thread.archived},
          {"role", membership.role},
          {"taskId", membership.task ? Json(membership.task->id) : Json()},
          {"subagents", subagents}};
}

std::string first_line(const std::string& text) {
  constexpr std::size_t longest = 100;
  const auto trimmed = sys::trim(text);
  return sys::shorten(std::string(trimmed.substr(0, trimmed.find('\n'))), longest);
}

std::string describe_membership(const Membership& membership) {
  if (membership.role == Role::Console) return "the console";
  if (membership.role == Role::Excluded) return "excluded";
  return membership.task ? membership.task->id.text() : "";
}

void show_thread(Page& page, const ListedThread& listed, const std::string& indent) {
  constexpr std::size_t id_ending = 8;
  const auto& [thread, latest, membership, subagents] = listed;
  page.table({{{indent + (indent.empty() ? sys::tail(thread.id, id_ending) : "subagent"), Colour::Bold},
               {task_name(thread)},
               {latest.outcome, latest.outcome == "completed" ? Colour::Green : Colour::Yellow},
               {sys::local_text(thread.updated), Colour::Dim},
               {describe_membership(membership) + (thread.archived ? " (archived)" : ""), Colour::Cyan}}});
  for (const auto& [label, text] : {std::pair{"request", latest.request}, {"result", latest.result}}) {
    if (!text.empty()) page.line(sys::format("{}  {:<9}{}", indent, label, first_line(text)), Colour::Dim);
  }
  for (const auto& subagent : subagents) show_thread(page, subagent, indent + "  ");
}

struct Listing {
  std::vector<ListedThread> threads;
};

void to_json(Json& json, const Listing& listing) { json["threads"] = listing.threads; }

void show(Page& page, const Listing& listing) {
  for (const auto& thread : listing.threads) show_thread(page, thread, "");
  page.line(listing.threads.empty() ? "Codex has no threads in this repository."
                                    : "`control-room import ID...` gives each of those threads a task.",
            Colour::Dim);
}

struct Imported {
  std::vector<std::pair<bool, TaskView>> tasks;  // each with whether it is new
};

void to_json(Json& json, const Imported& imported) {
  json["imported"] = Json::array();
  for (const auto& [created, task] : imported.tasks)
    json["imported"].push_back({{"created", created}, {"task", task}});
}

void show(Page& page, const Imported& imported) {
  for (const auto& [created, task] : imported.tasks)
    page.line(sys::format("{} {}: {}", created ? "Added" : "Already", task.id.text(), task.name));
}

class Catalogue {
 public:
  explicit Catalogue(Project& project) : project_(project) {
    for (auto& thread : codex_.list_threads(project.primary()))
      by_parent_[thread.parent].push_back(std::move(thread));
  }

  std::vector<ListedThread> list_children_of(const std::string& parent) {
    std::vector<ListedThread> listed;
    for (const auto& thread : by_parent_[parent])
      listed.push_back({thread, codex_.read_latest_turn(thread.id), load_membership(project_, thread.id),
                        list_children_of(thread.id)});
    return listed;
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
    throw Error(ErrorCode::UnknownThread,
                std::string(count == 0 ? "No" : "More than one") +
                    " top-level thread of this repository has the ID '" + sys::echo(given) + "'.",
                "Nothing was imported. `control-room import` lists them; a subagent stays with its parent.");
  }

 private:
  Project& project_;
  agents::CodexClient codex_;
  std::map<std::string, std::vector<Thread>> by_parent_;
};

Reply run(const Invocation& call) {
  auto project = open_project(call, call.has(thread_ids) ? Access::Write : Access::Read);
  Catalogue catalogue(project);
  if (!call.has(thread_ids)) return reply_with(Listing{catalogue.list_children_of("")});

  std::vector<TaskDraft> drafts;
  for (const auto& id : field_list(call.values, thread_ids.name)) {
    const auto& thread = catalogue.require(id);
    if (thread.id == project.record().console_thread)
      throw Error(ErrorCode::ConsoleThread, thread.id + " is the console, which never has a task.",
                  "Nothing was imported. Leave it out.");
    drafts.push_back({.name = require_name(task_name(thread)), .thread = thread.id});
  }
  Imported imported;
  for (const auto& draft : drafts) {
    const auto registration = register_task(project, draft, Exclusions::Adopt, Titles::StayDue);
    imported.tasks.emplace_back(registration.created, view_task(project, registration.task));
  }
  return with_handover(reply_with(std::move(imported)), hand_over(project, call.caller, titles_for(call)));
}

}  // namespace

Command define() {
  return {.name = "import",
          .group = Group::Queue,
          .permission = for_threads_that_ask,
          .summary = "List this repository's Codex threads, or give them tasks",
          .examples = {"import", "import 3f9a21c4 77b0d5e2"},
          .options = {thread_ids},
          .run = run};
}

}  // namespace control_room::import_command
