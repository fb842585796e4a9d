#include "control_room/dispatch/authority.hpp"

#include "control_room/domain/event_table.hpp"
#include "control_room/installation/hook_settings.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/project/leases.hpp"
#include "control_room/sys/format.hpp"

namespace control_room {
namespace {

Error not_permitted(const std::string& message,
                    const std::string& hint = "Ask the user to do it in a terminal.") {
  return {ErrorCode::NotPermitted, message, hint};
}

// Whether this project started the caller. A check may run control-room on another repository.
bool is_run_by_us(const fs::path& root, const Caller& caller) {
  return caller.parent_project == root.string();
}

Refusal authorize_remote(const Command& command, const Permission& permission, const Invocation& call) {
  if (!permission.remote) return terminal_only(command.name, call.caller.channel);
  for (const auto& option : command.options) {
    if (option.terminal_only && call.has(option)) return terminal_only(option.name, call.caller.channel);
  }
  return std::nullopt;
}

// For the checks, hooks, set-up commands and agents that we run, any of which an agent may have written.
Refusal authorize_our_own(const Command& command, const Permission& permission, const Invocation& call) {
  const auto& caller = call.caller;
  const bool is_script = caller.agent_task.empty();
  const bool allowed = is_script
                           ? permission.script
                           : (caller.agent_task == reviewer_task ? permission.reviewer : permission.agent);
  if (allowed || !git::find_enclosing_checkout(fs::weakly_canonical(fs::absolute(project_folder(call)))) ||
      !is_run_by_us(locate(call).primary.folder, caller))
    return std::nullopt;
  return not_permitted(sys::format(
      "No {} can run `{}`.", is_script ? "check, hook or set-up command" : "unattended agent or reviewer",
      command.name));
}

Refusal authorize_thread(const Command& command, const Permission& permission, const Invocation& call) {
  // Codex runs allow-listed commands outside its sandbox whatever their flags, so none may choose where we
  // write.
  if (call.has(state_root_option))
    return not_permitted("A Codex thread cannot use --state-root.",
                         "Leave it out, or run the command in a terminal.");
  if (!permission.thread) return not_permitted(sys::format("A Codex thread cannot run `{}`.", command.name));
  return permission.subagent ? std::nullopt : refuse_subagent(call.caller);
}

Refusal authorize_agent(const Task& task, const std::string& own_task, EventKind kind) {
  if (kind == EventKind::Review)
    return not_permitted("Your runner asks for review, once the checks pass.",
                         "End your turn with your report.");
  if (task.id.text() == own_task && spec_of(kind).traits.is_for_agents) return std::nullopt;
  return not_permitted(
      "An unattended agent can only take notes on its own task, ask a question, or block it.");
}

Refusal authorize_automatic(Project& project, const Task& task, const Event& event, const Caller& caller) {
  const auto& traits = spec_of(event.kind).traits;
  if (event.skips_checks) return not_permitted("A Codex thread cannot skip the checks.");
  if (event.kind == EventKind::Card) {
    const auto card = project.load_notes(task.id).card;
    if (widens_scope(card, change_card(card, event.payload)))
      return not_permitted("A Codex thread cannot widen a task's scope.");
  }

  const bool run_by_us = is_run_by_us(project.root(), caller);
  if (run_by_us && traits.needs_user)
    return not_permitted("No agent, check, hook or set-up command can approve, undo or cancel a task.");
  if (run_by_us && !caller.agent_task.empty()) return authorize_agent(task, caller.agent_task, event.kind);
  const auto own = project.find_task_of_thread(caller.thread);
  if (own && !own->agent.empty() && is_leased(project, own->id))
    return authorize_agent(task, own->id.text(), event.kind);
  return traits.starts_agent && !task.agent.empty() ? authorize_starting_agents(project, caller)
                                                    : std::nullopt;
}

// With no hook's record of the turn, only a terminal, the console or the task's own thread may approve.
Refusal authorize_approver(Project& project, const Task& task, const Caller& caller, EventKind kind) {
  if (caller.thread.empty() || caller.thread == project.record().console_thread) return std::nullopt;
  if (caller.thread == task.thread_id && task.has_chat()) return std::nullopt;
  const auto verb = spec_of(kind).everyday;
  return not_permitted(task.agent.empty()
                           ? sys::format("Only {}'s own thread can {} it.", task.id.text(), verb)
                           : sys::format("An agent cannot {} a task.", verb),
                       sys::format("Ask the user to {} it there, in the console or in a terminal.", verb));
}

}  // namespace

Refusal authorize(const Command& command, const Invocation& call) {
  const auto of_form =
      command.permission_of_form == nullptr ? std::nullopt : command.permission_of_form(call);
  const auto permission = of_form.value_or(command.permission);
  Refusal refusal;
  if (!call.caller.channel.empty()) refusal = authorize_remote(command, permission, call);
  if (!refusal && !call.caller.parent_project.empty()) refusal = authorize_our_own(command, permission, call);
  if (!refusal && !call.caller.thread.empty()) refusal = authorize_thread(command, permission, call);
  return refusal;
}

Refusal authorize(Project& project, const Task& task, Event& event, const Caller& caller) {
  if (auto refusal =
          is_automatic(project, caller) ? authorize_automatic(project, task, event, caller) : std::nullopt)
    return refusal;
  if (event.kind == EventKind::Sync && caller.agent_task != task.id.text() &&
      is_agent_alive(project, task.id))
    return agent_at_work(task.id);

  if (!caller.channel.empty() && moves_base(event.kind)) {
    if (is_approval(event.kind) && event.tree.empty()) {
      return Error(ErrorCode::Usage,
                   "An approval from the " + caller.channel + " must name the tree that was shown.",
                   "Send `tree`, as the task's diff gave it.");
    }
    event.set_channel(caller.channel);
  }

  const auto turn = spec_of(event.kind).traits.needs_user ? project.find_turn(caller.thread) : std::nullopt;
  if (turn && (turn->open || hooks_are_registered())) {
    event.set_user_request(turn->id);
    return admit_as_users(*turn, caller.thread, event.kind, task);
  }
  return moves_base(event.kind) ? authorize_approver(project, task, caller, event.kind) : std::nullopt;
}

bool is_automatic(const Project& project, const Caller& caller) {
  return !caller.thread.empty() || is_run_by_us(project.root(), caller);
}

Refusal authorize_starting_agents(const Project& project, const Caller& caller) {
  if (!is_automatic(project, caller)) return std::nullopt;
  return not_permitted("Only the user can name an agent, or set one to work.");
}

Error terminal_only(std::string_view what, std::string_view channel) {
  return not_permitted(sys::format("`{}` is not available from the {}.", what, channel),
                       "Run it in a terminal.");
}

Error agent_at_work(TaskId task) {
  return {ErrorCode::AgentAtWork, "An agent is working on " + task.text() + ".",
          "Wait until it is in review, or block it first."};
}

}  // namespace control_room
