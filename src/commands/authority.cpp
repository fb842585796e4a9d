#include "authority.hpp"

#include <algorithm>

#include "control_room/domain/card.hpp"
#include "control_room/engine/callers.hpp"
#include "control_room/engine/leases.hpp"
#include "handlers.hpp"
#include "hook_settings.hpp"

namespace control_room::commands {
namespace {

using enum EventKind;

constexpr const char* ask_the_user = "Ask the user to do it in a terminal.";

Error refusal(const std::string& message, const std::string& hint = ask_the_user) {
  return {"NOT_PERMITTED", message, hint};
}

bool is_one_of(EventKind kind, std::initializer_list<EventKind> kinds) {
  return std::find(kinds.begin(), kinds.end(), kind) != kinds.end();
}

// A project's checks may well run control-room on repositories of their own.
bool is_run_by_us(const fs::path& root, const Caller& caller) { return caller.run_in == root.string(); }

void authorize_from_afar(const Command& command, const Invocation& call) {
  const auto terminal_only = [&](std::string_view what) {
    return refusal("`" + std::string(what) + "` is not available from the " + call.caller.channel + ".",
                   "Run it in a terminal.");
  };
  if (!is_remote(command)) throw terminal_only(command.name);
  for (const char* option : {"--skip-checks", "--watch", "--follow"}) {
    if (call.has(option)) throw terminal_only(option);
  }
}

// For the checks, hooks, set-up commands and agents that we run, any of which may be an agent's writing.
void authorize_our_own(const Command& command, const Invocation& call) {
  const auto& caller = call.caller;
  const auto action = call.value("ACTION");
  const bool lists = (command.name == "schedule" && (action.empty() || action == "list")) ||
                     (command.name == "remember" && !call.has("TEXT"));
  const bool only_reads = lists || (command.permission == Permission::Read && action.empty());
  const bool for_agents =
      only_reads || !states_for(command).empty() || command.name == "check" || command.name == "settle";
  const bool allowed = caller.run_for.empty() ? command.permission != Permission::Consent || action == "get"
                                              : for_agents && caller.run_for != engine::reviewer_task;
  if (allowed || !git::find_enclosing_checkout(fs::weakly_canonical(fs::absolute(project_folder(call)))) ||
      !is_run_by_us(locate(call).primary.folder, caller))
    return;
  throw refusal(
      "No " +
      std::string(caller.run_for.empty() ? "check, hook or set-up command" : "unattended agent or reviewer") +
      " can run `" + std::string(command.name) + "`.");
}

void authorize_agent(const Task& task, const std::string& own_task, EventKind kind) {
  if (kind == Review)
    throw refusal("Your runner asks for review, once the checks pass.", "End your turn with your report.");
  if (task.id.text() != own_task || !is_one_of(kind, {Ask, Answered, Model, Decide, Block, Sync, Resolve}))
    throw refusal("An unattended agent can only take notes on its own task, ask a question, or block it.");
}

void authorize_automatic(Project& project, const Task& task, const Event& event, const Caller& caller) {
  if (event.payload.contains("skipChecks")) throw refusal("A Codex thread cannot skip the checks.");
  if (event.kind == Card && widens_scope(project.store().load_notes(task.id).card, event.payload))
    throw refusal("A Codex thread cannot widen a task's scope.");

  const bool run_by_us = is_run_by_us(project.root(), caller);
  if (run_by_us && needs_user(event.kind))
    throw refusal("No agent, check, hook or set-up command can approve or cancel a task.");
  if (run_by_us && !caller.run_for.empty()) return authorize_agent(task, caller.run_for, event.kind);
  const auto own = project.store().find_task_of_thread(caller.thread);
  if (own && !own->agent.empty() && engine::is_leased(project, own->id))
    return authorize_agent(task, own->id.text(), event.kind);

  const bool sets_to_work =
      is_one_of(event.kind, {Enqueue, Run, RunIsolated, RemoveDependency, Rework, Answered, Resume, Card});
  if (sets_to_work && !task.agent.empty()) require_right_to_start_agents(project, caller);
}

// Without hooks we cannot tell who is speaking, but another task's agent is not the user.
void require_right_to_approve(Project& project, const Task& task, const Caller& caller) {
  if (caller.thread.empty() || caller.thread == project.record().console_thread) return;
  if (caller.thread == task.thread_id && task.has_chat()) return;
  throw refusal(task.agent.empty() ? "Only " + task.id.text() + "'s own thread can approve it."
                                   : "An agent cannot approve a task.",
                "Ask the user to approve it there, in the console or in a terminal.");
}

}  // namespace

bool is_remote(const Command& command) {
  return command.permission != Permission::Consent && command.group != Group::Internal;
}

void authorize(const Command& command, const Invocation& call) {
  const auto& caller = call.caller;
  if (!caller.channel.empty()) authorize_from_afar(command, call);
  if (!caller.run_in.empty() && command.name != "help" && command.name != "version")
    authorize_our_own(command, call);
  if (caller.thread.empty()) return;

  // Codex runs allow-listed commands outside its sandbox whatever their
  // flags, so none may choose where we write.
  if (call.has("--state-root"))
    throw refusal("A Codex thread cannot use --state-root.",
                  "Leave it out, or run the command in a terminal.");
  const bool starts_agents = command.group == Group::Unattended || command.group == Group::Internal;
  if (starts_agents && command.permission == Permission::Consent)
    throw refusal("A Codex thread cannot run `" + std::string(command.name) + "`.");
  if (command.permission != Permission::Read) refuse_subagent(caller);
}

Error agent_at_work(TaskId task) {
  return {"AGENT_AT_WORK", "An agent is working on " + task.text() + ".",
          "Wait until it is in review, or block it first."};
}

bool is_automatic(const Project& project, const Caller& caller) {
  return !caller.thread.empty() || is_run_by_us(project.root(), caller);
}

void require_right_to_start_agents(const Project& project, const Caller& caller) {
  if (is_automatic(project, caller)) throw refusal("Only the user can name an agent, or set one to work.");
}

void authorize(Project& project, const Task& task, Event& event, const Caller& caller) {
  if (is_automatic(project, caller)) authorize_automatic(project, task, event, caller);
  if (event.kind == Sync && caller.run_for != task.id.text() && engine::is_agent_alive(project, task.id))
    throw agent_at_work(task.id);
  if (!caller.channel.empty() && is_approval(event.kind)) {
    if (!event.payload.contains("tree")) {
      throw Error(usage_error_code,
                  "An approval from the " + caller.channel + " must name the tree that was shown.",
                  "Send `tree`, as the task's diff gave it.");
    }
    event.payload["channel"] = caller.channel;
  }

  if (const auto turn = needs_user(event.kind) ? project.store().find_turn(caller.thread) : std::nullopt;
      turn && (turn->open || hooks_are_registered())) {
    require_user(*turn, caller.thread, event.kind, task);
    event.payload["userRequestId"] = turn->id;
  } else if (is_approval(event.kind)) {
    require_right_to_approve(project, task, caller);
  }
}

}  // namespace control_room::commands
