// Routes each hook event, and keeps the record of which turn a thread is in.
#include <unistd.h>

#include <cstdio>

#include "briefing.hpp"
#include "control_room/notify/outbox.hpp"
#include "control_room/project/callers.hpp"
#include "control_room/sys/text.hpp"
#include "control_room/tasks/thread_turns.hpp"
#include "hook_handlers.hpp"

namespace control_room::codex {
namespace {

HookAnswer on_session_start(Project& project, const HookEvent& event) {
  // A compaction happens inside a turn; any other start means that the last turn is over.
  if (event.source != SessionSource::Compact && project.find_turn(event.thread)) {
    update_turn(project, event.thread, [](Turn& turn) { turn.open = false; });
  }
  const auto membership = load_membership(project, event.thread);
  if (project.find_turn(event.thread).value_or(Turn{}).side_chat) return {.context = side_chat_notice};
  if (event.source != SessionSource::Compact &&
      (event.source != SessionSource::Resume || membership.role != Role::Worker))
    return {};
  const auto memory =
      membership.role == Role::Worker ? "\n" + describe_memory(project, membership.task.value()) : "";
  return {.context = describe_role(project, membership) + memory};
}

// A message from another thread starts a turn with no prompt hook. That turn must not count as typed by the
// user just because the last one was.
void notice_turn(Project& project, const HookEvent& event) {
  const auto known = project.find_turn(event.thread);
  if (event.turn.empty()) return;
  if (known && known->id == event.turn) {
    // Another Stop hook can make a turn go on after we have seen it end.
    if (!known->open) update_turn(project, event.thread, [](Turn& turn) { turn.open = true; });
    return;
  }
  const auto speaker = event.origin().speaker;
  if (speaker == Speaker::Agent) return;
  update_turn(project, event.thread, [&](Turn& turn) {
    turn = next_turn(turn, event.turn);
    turn.side_chat = turn.side_chat || speaker == Speaker::SideChat;
  });
}

void end_turn(Project& project, const HookEvent& event) {
  const auto known = project.find_turn(event.thread);
  if (!known || (event.kind != HookKind::SessionEnd && known->id != event.turn &&
                 event.origin().speaker == Speaker::Agent))
    return;
  update_turn(project, event.thread, [](Turn& turn) { turn.open = false; });
}

std::optional<Project> find_project(const fs::path& folder) {
  try {
    return Project::find(locate(folder, ""), Access::Write);
  } catch (const Error& failure) {
    if (failure.category() == ErrorCategory::NoRepository) return std::nullopt;
    throw;
  }
}

HookAnswer respond(const HookEvent& event) {
  if (sys::find_variable(task_variable) == reviewer_task) return {};
  auto project = event.from_subagent ? std::nullopt : find_project(event.folder);
  if (event.kind == HookKind::PreToolUse) {
    if (project) notice_turn(*project, event);
    return event.patch ? on_patch(event, *event.patch) : HookAnswer();
  }
  if (!project) return {};
  if (event.kind == HookKind::UserPromptSubmit) return on_prompt(*project, event);
  if (event.kind == HookKind::SessionStart)
    return event.origin().speaker == Speaker::Agent ? HookAnswer() : on_session_start(*project, event);

  end_turn(*project, event);
  const auto task = event.kind == HookKind::Stop ? project->find_task_of_thread(event.thread) : std::nullopt;
  if (task && task->awaiting_user) note_question(*project, task->id, event.last_message);
  return {};
}

// Whatever goes wrong, it exits 0 and grants nothing.
Reply run_hook(const Invocation& /*call*/) {
  try {
    const sys::Descriptor input(dup(STDIN_FILENO));
    std::string text;
    while (input.read_some(text)) {
    }
    if (const auto event = read_hook_event(text))
      std::fputs(write_hook_answer(*event, respond(*event)).c_str(), stdout);
    std::fflush(stdout);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "control-room: %s\n",
                 sys::printable(Error::from(failure).message_and_hint()).c_str());
  }
  return {};
}

}  // namespace

Turn next_turn(const Turn& turn, const std::string& id) {
  return {.id = id,
          .open = true,
          .side_chat = turn.side_chat,
          .desktop = turn.desktop,
          .host_process = getppid()};
}

void update_turn(Project& project, const std::string& thread, const std::function<void(Turn&)>& change) {
  // Codex gives some hooks one second, and kills any on an interrupt, so the Git work happens elsewhere.
  if (change_turn(project, thread, change)) start_delivery(project, Delivery::AfterSettling);
}

Reply run_as(Project& project, const std::string& thread, const Command& command, Fields options,
             Audience audience) {
  return execute_in(project, command,
                    {std::move(options), {.thread = thread, .can_relay = audience == Audience::Model}});
}

}  // namespace control_room::codex

namespace control_room::hook_command {

Command define() {
  return {.name = "hook",
          .group = Group::Internal,
          .permission = for_everyone,
          .summary = "Answer one event of Codex's hooks, given on stdin",
          .run = codex::run_hook};
}

}  // namespace control_room::hook_command
