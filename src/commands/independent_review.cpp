// A second opinion from a fresh Codex, which is told what was asked and what changed, and never why.
#include <fmt/format.h>

#include "authority.hpp"
#include "control_room/agents/threads.hpp"
#include "control_room/agents/turn.hpp"
#include "control_room/domain/card.hpp"
#include "control_room/domain/settings.hpp"
#include "control_room/engine/callers.hpp"
#include "control_room/engine/change_requests.hpp"
#include "control_room/engine/memory.hpp"
#include "control_room/engine/task_change.hpp"
#include "control_room/sys/text.hpp"
#include "handlers.hpp"

namespace control_room::commands {
namespace {

constexpr std::size_t patch_bytes = 200'000;
constexpr std::size_t message_bytes = 8000;
constexpr std::size_t file_list_bytes = 20'000;

class Timekeeper final : public agents::Supervisor {
 public:
  Timekeeper(const Invocation& call, std::chrono::seconds limit)
      : call_(call), deadline_(std::chrono::steady_clock::now() + limit) {}

  bool may_go_on() override { return std::chrono::steady_clock::now() < deadline_; }
  void log(std::string_view text) override {
    if (call_.progress && text.starts_with("$ ")) call_.progress(std::string(text));
  }

 private:
  const Invocation& call_;
  std::chrono::steady_clock::time_point deadline_;
};

std::string section(const char* heading, const std::vector<std::string>& items) {
  return items.empty() ? "" : fmt::format("\n## {}\n- {}\n", heading, sys::join(items, "\n- "));
}

std::string write_prompt(Project& project, const Task& task, const engine::TaskDiff& change) {
  const auto card = project.store().load_notes(task.id).card;
  auto request = engine::load_change_requests(project, task.id);
  if (task.has_chat()) {
    agents::AppServer server;
    auto messages = agents::read_user_messages(server, task.thread_id);
    std::erase_if(messages, [](const std::string& text) { return text.starts_with(engine::brief_opening); });
    for (auto& message : messages) message = "The user wrote: " + sys::shorten(message, message_bytes);
    request.insert(request.begin(), messages.begin(), messages.end());
  }
  if (card.contains("goal")) request.insert(request.begin(), card.at("goal"));
  request.insert(request.begin(), task.name);
  auto criteria = card_list(card, "doneWhen");
  for (const auto& fact : engine::load_facts(project)) {
    if (fact.kind == "requirement") criteria.push_back(fact.text);
  }
  return fmt::format(
      "Review a change that someone else has made in this folder. Change nothing, and run no control-room "
      "command. Report where it is wrong, unsafe or short of the request, the worst first, each with its "
      "file and line. If you find nothing, say so.\n{}{}{}\n## The change\n{}",
      section("The request", request), section("Criteria", criteria),
      sys::shorten(section("Changed files", change.files), file_list_bytes),
      change.text.size() > patch_bytes
          ? "It is too long to quote. Compare the files with commit " + change.from.hex + ".\n"
          : change.text);
}

}  // namespace

Reply review_independently(const Invocation& call) {
  for (const auto& field : spec_of(EventKind::Review).fields) {
    if (call.has(field.option))
      throw Error(usage_error_code, std::string(field.option) + " does not go with --independent.",
                  "Leave it out.");
  }
  auto project = open_project(call, Access::Read);
  require_right_to_start_agents(project, call.caller);
  const auto task = require_task_with_workspace(project, call);
  const auto change = engine::diff_task(project, task, engine::DiffForm::Patch);
  if (change.files.empty())
    throw Error("NOTHING_TO_REVIEW", task.id.text() + " has changed no file.", "Ask again when it has.");

  agents::Assignment assignment{write_prompt(project, task, change), project.workspace_of(task),
                                engine::environment_for(project, engine::reviewer_task)};
  assignment.is_reviewer = true;
  Timekeeper timekeeper(call, time_setting(project.store().load_settings(), "work.timeout"));
  const auto report = agents::run_codex(assignment, timekeeper);
  if (!report)
    throw Error("AGENT_FAILED", "The reviewer ran out of time.", "The limit is the setting work.timeout.");
  return {{{"taskId", task.id.text()}, {"tree", change.tree.hex}, {"report", *report}}};
}

}  // namespace control_room::commands
