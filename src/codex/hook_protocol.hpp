// What Codex sends a hook, and what the hook can answer.
#pragma once

#include <array>

#include "control_room/sys/enum_names.hpp"
#include "transcript.hpp"

namespace control_room::codex {

enum class HookKind { SessionStart, UserPromptSubmit, PreToolUse, Stop, Interrupt, SessionEnd };
constexpr auto names_of(HookKind) {
  return std::array{"SessionStart", "UserPromptSubmit", "PreToolUse", "Stop", "Interrupt", "SessionEnd"};
}

enum class SessionSource { Compact, Resume, Other };

struct HookEvent {
  HookKind kind = HookKind::SessionStart;
  std::string thread;  // inside a subagent, the root's
  std::string turn;
  fs::path folder;
  fs::path transcript;
  bool from_subagent = false;
  // Each of these comes with only one kind.
  SessionSource source = SessionSource::Other;
  std::string prompt;
  std::optional<std::string> patch;  // if the tool is apply_patch
  std::string last_message;          // the model's

  [[nodiscard]] Origin origin() const {
    return from_subagent ? Origin{Speaker::Agent} : read_origin(transcript, thread, turn);
  }
};

// Any part may be empty.
struct HookAnswer {
  std::string context;      // for the model
  std::string stop_reason;  // the turn ends at once, and the user is shown this
  std::string denial;       // why the tool may not run
};

// Nothing unless it is an event that we know, with a thread and a folder.
std::optional<HookEvent> read_hook_event(std::string_view text);

// Empty if there is nothing to say.
std::string write_hook_answer(const HookEvent& event, const HookAnswer& answer);

}  // namespace control_room::codex
