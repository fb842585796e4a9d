#include "transcript.hpp"

#include <algorithm>
#include <fstream>

#include "control_room/sys/json_fields.hpp"
#include "control_room/sys/text.hpp"

namespace control_room::codex {
namespace {

// A transcript grows to many megabytes, so each end is read in growing steps, up to a limit.
constexpr std::size_t first_step = 64 << 10;
constexpr std::size_t longest_step = 16 << 20;

std::string read_part(std::ifstream& file, std::size_t from, std::size_t size) {
  std::string text(size, '\0');
  file.clear();
  file.seekg(static_cast<std::streamoff>(from)).read(text.data(), static_cast<std::streamsize>(size));
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

// Null unless the line is a record of that type.
Json payload_of(std::string_view line, std::string_view type) {
  const auto record = parse_json_or_discard(line);
  return text_at(record, "type") == type && record.contains("payload") ? record.at("payload") : Json();
}

Speaker read_speaker(std::ifstream& file, std::size_t size, const std::string& session) {
  auto head = read_part(file, 0, std::min(size, first_step));
  if (head.find('\n') == std::string::npos) head = read_part(file, 0, std::min(size, longest_step));
  const auto meta = payload_of(std::string_view(head).substr(0, head.find('\n')), "session_meta");
  if (text_at(meta, "id").empty()) return Speaker::Unknown;
  // A subagent's or a review agent's hooks carry the root's session ID, but its transcript has its own.
  if (text_at(meta, "id") != session || meta.value("source", Json()).contains("subagent"))
    return Speaker::Agent;
  const bool side_chat =
      text_at(meta, "thread_source").ends_with("side_chat") || meta.value("attached_thread", Json()) == true;
  return side_chat ? Speaker::SideChat : Speaker::TopLevel;
}

std::string read_trigger(std::ifstream& file, std::size_t size, const std::string& turn) {
  for (auto step = first_step; step <= longest_step; step *= 16) {
    const auto tail = read_part(file, size - std::min(size, step), std::min(size, step));
    for (const auto line : sys::split(tail, '\n')) {
      if (line.find("\"task_started\"") == std::string_view::npos ||
          line.find(turn) == std::string_view::npos)
        continue;
      const auto event = payload_of(line, "event_msg");
      if (text_at(event, "type") != "task_started" || text_at(event, "turn_id") != turn) continue;
      const auto attribution = event.value("turn_attribution", Json());
      return text_at(attribution, "parent_turn_id").empty() ? text_at(attribution, "turn_trigger") : "";
    }
    if (step >= size) break;
  }
  return "";
}

}  // namespace

Origin read_origin(const fs::path& transcript, const std::string& session, const std::string& turn) {
  std::error_code unreadable;
  const auto size = static_cast<std::size_t>(fs::file_size(transcript, unreadable));
  if (unreadable) return {};
  std::ifstream file(transcript, std::ios::binary);
  return {read_speaker(file, size, session), turn.empty() ? "" : read_trigger(file, size, turn)};
}

}  // namespace control_room::codex
