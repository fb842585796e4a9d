// `review` is an event. With --independent it asks a fresh Codex instead, which is told what was asked and
// what changed, and never why.
#include "control_room/agents/codex_client.hpp"
#include "control_room/agents/turn.hpp"
#include "control_room/commands/event_commands.hpp"
#include "control_room/dispatch/authority.hpp"
#include "control_room/domain/event_table.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/records/change_requests.hpp"
#include "control_room/records/value_json.hpp"
#include "control_room/review/task_change.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::review_command {
namespace {

constexpr Option independent{"--independent", "", "Instead, have a fresh, read-only Codex say what it finds"};

constexpr std::size_t patch_bytes = 200'000;
constexpr std::size_t message_bytes = 8000;
constexpr std::size_t file_list_bytes = 20'000;

class Timekeeper final : public agents::Supervisor {
 public:
  Timekeeper(const Invocation& call, std::chrono::seconds limit)
      : call_(call), deadline_(std::chrono::steady_clock::now() + limit) {}

  bool may_go_on() override { return std::chrono::steady_clock::now() < deadline_; }
  void log(std::string_view /*text*/) override {}
  void note_command(const std::string& command) override {
    if (call_.progress) call_.progress("$ " + command + "\n");
  }

 private:
  const Invocation& call_;
  std::chrono::steady_clock::time_point deadline_;
};

std::string section(const char* heading, const std::vector<std::string>& items) {
  return items.empty() ? "" : sys::format("\n## {}\n- {}\n", heading, sys::join(items, "\n- "));
}

std::string write_prompt(Project& project, const Task& task, const TaskDiff& change) {
  const auto card = project.load_notes(task.id).card;
  auto request = load_change_requests(project, task.id);
  if (task.has_chat()) {
    auto messages = agents::CodexClient().read_user_messages(task.thread_id);
    std::erase_if(messages, [](const std::string& text) { return text.starts_with(brief_opening); });
    for (auto& message : messages) message = "The user wrote: " + sys::shorten(message, message_bytes);
    request.insert(request.begin(), messages.begin(), messages.end());
  }
  if (!card.goal.empty()) request.insert(request.begin(), card.goal);
  request.insert(request.begin(), task.name);
  auto criteria = card.done_when;
  for (const auto& fact : load_facts(project)) {
    if (fact.kind == FactKind::Requirement) criteria.push_back(fact.text);
  }
  return sys::format(
      "Review a change that someone else has made in this folder. Change nothing, and run no control-room "
      "command. Report where it is wrong, unsafe or short of the request, the worst first, each with its "
      "file and line. If you find nothing, say so.\n{}{}{}\n## The change\n{}",
      section("The request", request), section("Criteria", criteria),
      sys::shorten(section("Changed files", change.files), file_list_bytes),
      change.text.size() > patch_bytes
          ? "It is too long to quote. Compare the files with commit " + change.from.hex + ".\n"
          : change.text);
}

struct Opinion {
  TaskId task;
  ObjectId tree;
  std::string report;
};

void to_json(Json& json, const Opinion& opinion) {
  json = {{"taskId", opinion.task}, {"tree", opinion.tree}, {"report", opinion.report}};
}

void show(Page& page, const Opinion& opinion) { page.line(opinion.report); }

Reply review_independently(const Invocation& call) {
  for (const auto& field : spec_of(EventKind::Review).fields) {
    if (call.has({field.option}))
      throw Error(ErrorCode::Usage, std::string(field.option) + " does not go with --independent.",
                  "Leave it out.");
  }
  auto project = open_project(call, Access::Read);
  throw_if(authorize_starting_agents(project, call.caller));
  const auto task = require_task_with_workspace(project, call);
  const auto change = diff_task(project, task, DiffForm::Patch);
  if (change.files.empty())
    throw Error(ErrorCode::NothingToReview, task.id.text() + " has changed no file.",
                "Ask again when it has.");

  agents::Assignment assignment{write_prompt(project, task, change), project.workspace_of(task),
                                environment_for(project, reviewer_task)};
  assignment.is_reviewer = true;
  Timekeeper timekeeper(call, time_setting(project.load_settings(), "work.timeout"));
  const auto report = agents::run_codex(assignment, timekeeper);
  if (!report)
    throw Error(ErrorCode::AgentFailed, "The reviewer ran out of time.",
                "The limit is the setting work.timeout.");
  return reply_with(Opinion{task.id, change.tree, *report});
}

}  // namespace

Command define() {
  auto command = everyday_command(EventKind::Review, {independent});
  command.run = [request = command.run](const Invocation& call) {
    return call.has(independent) ? review_independently(call) : request(call);
  };
  return command;
}

}  // namespace control_room::review_command
