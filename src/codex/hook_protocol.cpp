#include "hook_protocol.hpp"

#include "control_room/sys/json_fields.hpp"

namespace control_room::codex {

std::optional<HookEvent> read_hook_event(std::string_view text) {
  const auto input = parse_json_or_discard(text);
  const auto kind = parse_name<HookKind>(text_at(input, "hook_event_name"));
  if (!kind) return std::nullopt;
  HookEvent event{.kind = *kind,
                  .thread = text_at(input, "session_id"),
                  .turn = text_at(input, "turn_id"),
                  .folder = text_at(input, "cwd"),
                  .transcript = text_at(input, "transcript_path"),
                  .from_subagent = !text_at(input, "agent_id").empty(),
                  .prompt = text_at(input, "prompt"),
                  .last_message = text_at(input, "last_assistant_message")};
  if (event.thread.empty() || event.folder.empty()) return std::nullopt;
  if (text_at(input, "source") == "compact") event.source = SessionSource::Compact;
  if (text_at(input, "source") == "resume") event.source = SessionSource::Resume;
  if (text_at(input, "tool_name") == "apply_patch")
    event.patch = text_at(member(input, "tool_input"), "command");
  return event;
}

std::string write_hook_answer(const HookEvent& event, const HookAnswer& answer) {
  Json output;
  if (!answer.stop_reason.empty()) output = {{"continue", false}, {"stopReason", answer.stop_reason}};
  if (!answer.context.empty())
    output["hookSpecificOutput"] = {{"hookEventName", event.kind}, {"additionalContext", answer.context}};
  if (!answer.denial.empty())
    output["hookSpecificOutput"] = {{"hookEventName", event.kind},
                                    {"permissionDecision", "deny"},
                                    {"permissionDecisionReason", answer.denial}};
  return output.is_null() ? "" : to_text(output) + "\n";
}

}  // namespace control_room::codex
