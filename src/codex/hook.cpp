// Routes each hook event, and keeps the record of which turn a thread is in.
#include <unistd.h>

#include <cstdio>

#include "briefing.hpp"
#include "control_room/codex/entry_points.hpp"
#include "control_room/engine/callers.hpp"
#include "control_room/engine/inbox.hpp"
#include "control_room/engine/outbox.hpp"
#include "control_room/sys/descriptor.hpp"
#include "control_room/sys/text.hpp"
#include "hook_event.hpp"

namespace control_room::codex {
namespace {

using engine::Project;

Json on_session_start(Project& project, const HookEvent& event, const std::string& source) {
  // A compaction happens inside a turn; any other start means that the last turn is over.
  if (source != "compact" && project.store().find_turn(event.thread)) {
    update_turn(project, event.thread, [](Turn& turn) { turn.open = false; });
  }
  const auto membership = engine::load_membership(project, event.thread);
  if (project.store().find_turn(event.thread).value_or(Turn{}).side_chat)
    return add_context(event, side_chat_standing);
  if (source != "compact" && (source != "resume" || membership.role != engine::Role::Worker)) return {};
  const auto memory =
      membership.role == engine::Role::Worker ? "\n" + describe_memory(project, membership.task.value()) : "";
  return add_context(event, describe_standing(project, membership) + memory);
}

// A message from another thread starts a turn with no prompt hook. It
// must not inherit the last one's standing.
void notice_turn(Project& project, const HookEvent& event) {
  const auto known = project.store().find_turn(event.thread);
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
  const auto known = project.store().find_turn(event.thread);
  if (!known ||
      (event.name != "SessionEnd" && known->id != event.turn && event.origin().speaker == Speaker::Agent))
    return;
  update_turn(project, event.thread, [](Turn& turn) { turn.open = false; });
}

std::optional<Project> find_project(const fs::path& folder) {
  try {
    return Project::find(engine::locate(folder, ""), engine::Access::Write);
  } catch (const Error& failure) {
    if (failure.code().ends_with("_REPOSITORY")) return std::nullopt;
    throw;
  }
}

Json respond(const Json& input) {
  const HookEvent event{text_at(input, "hook_event_name"), text_at(input, "session_id"),
                        text_at(input, "turn_id"),         text_at(input, "cwd"),
                        text_at(input, "transcript_path"), !text_at(input, "agent_id").empty()};
  if (event.thread.empty() || event.folder.empty() ||
      sys::find_variable(engine::task_variable) == engine::reviewer_task)
    return {};
  if (auto project = event.from_subagent ? std::nullopt : find_project(event.folder)) {
    if (event.name == "UserPromptSubmit") return on_prompt(*project, event, text_at(input, "prompt"));
    if (event.name == "SessionStart" && event.origin().speaker != Speaker::Agent)
      return on_session_start(*project, event, text_at(input, "source"));
    if (event.name == "PreToolUse") notice_turn(*project, event);
    if (event.name == "Stop" || event.name == "Interrupt" || event.name == "SessionEnd")
      end_turn(*project, event);
    if (const auto task =
            event.name == "Stop" ? project->store().find_task_of_thread(event.thread) : std::nullopt;
        task && task->awaiting_user)
      engine::note_question(*project, task->id, text_at(input, "last_assistant_message"));
  }
  if (event.name != "PreToolUse" || text_at(input, "tool_name") != "apply_patch") return {};
  return on_patch(event, text_at(input.value("tool_input", Json()), "command"));
}

}  // namespace

Origin HookEvent::origin() const {
  return from_subagent ? Origin{Speaker::Agent} : read_origin(transcript, thread, turn);
}

Turn next_turn(const Turn& turn, const std::string& id) {
  return {.id = id,
          .open = true,
          .side_chat = turn.side_chat,
          .desktop = turn.desktop,
          .host_process = getppid()};
}

void update_turn(Project& project, const std::string& thread, const std::function<void(Turn&)>& change) {
  auto transaction = project.store().begin(engine::Access::Write);
  const auto before = project.store().find_turn(thread);
  auto turn = before.value_or(Turn{});
  change(turn);
  turn.must_end = turn.must_end && turn.open;
  if (turn == before) return;
  project.store().save_turn(thread, turn);
  transaction.commit();
  // Codex gives some hooks one second, and kills any on an interrupt, so the Git work happens elsewhere.
  if (before && before->must_end && !turn.must_end)
    engine::dispatch_courier(project, engine::Errand::SettleAndDeliver);
}

commands::Reply run_as(Project& project, const std::string& thread, std::string_view command, Fields options,
                       Audience audience) {
  return commands::execute_in(
      project, command, {std::move(options), {.thread = thread, .can_relay = audience == Audience::Model}});
}

Json add_context(const HookEvent& event, const std::string& text) {
  return {{"hookSpecificOutput", {{"hookEventName", event.name}, {"additionalContext", text}}}};
}

int run_hook() {
  try {
    const sys::Descriptor input(dup(STDIN_FILENO));
    std::string text;
    while (input.read_some(text)) {
    }
    if (const auto output = respond(Json::parse(text, nullptr, false)); !output.is_null())
      std::puts(to_text(output).c_str());
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "control-room: %s\n",
                 sys::printable(Error::from(failure).message_and_hint()).c_str());
  }
  return 0;
}

}  // namespace control_room::codex
