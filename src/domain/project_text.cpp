#include "control_room/domain/project_text.hpp"

#include "control_room/sys/error.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

constexpr std::string_view start_marker = "<!-- control-room:start -->";
constexpr std::string_view end_marker = "<!-- control-room:end -->";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string_view line_end_of(std::string_view text) {
  return text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n";
}

void refuse_utf16(std::string_view text) {
  if (text.find('\0') == std::string_view::npos) return;
  throw Error(ErrorCode::UnsafeFile, "It is UTF-16 or binary, which neither Codex nor Git reads.",
              "Save it as UTF-8, then run `control-room init` again.");
}

// Only a marker on a line of its own counts: prose may mention one.
std::vector<std::string_view> marker_lines(std::string_view text) {
  std::vector<std::string_view> markers;
  for (const auto line : sys::split(text, '\n')) {
    if (const auto bare = sys::trim(line); bare == start_marker || bare == end_marker)
      markers.push_back(bare);
  }
  return markers;
}

}  // namespace

std::string with_routing_block(std::string_view text, std::string_view block) {
  refuse_utf16(text);
  const auto line_end = line_end_of(text);
  std::string fitted;
  for (const auto line : sys::split(sys::trim(block), '\n'))
    fitted.append(fitted.empty() ? "" : line_end).append(line);

  std::string result(text);
  const auto markers = marker_lines(text);
  if (markers.empty()) {
    const auto top = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
    return result.insert(top, fitted.append(line_end).append(text.size() > top ? line_end : ""));
  }
  if (markers.size() != 2 || markers[0] != start_marker || markers[1] != end_marker) {
    throw Error(ErrorCode::UnsafeFile, "Its control-room:start and control-room:end markers do not pair up.",
                "Delete what is left of the block, then run `control-room init` again.");
  }
  const auto start = static_cast<std::size_t>(markers[0].data() - text.data());
  const auto end = static_cast<std::size_t>(markers[1].data() - text.data()) + end_marker.size();
  return result.replace(start, end - start, fitted);
}

std::string with_ignore_line(std::string_view text) {
  refuse_utf16(text);
  std::string result(text);
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  for (const auto line : sys::split(text, '\n')) {
    if (line.starts_with(ignore_pattern) && sys::trim(line) == ignore_pattern) return result;
  }
  const auto line_end = line_end_of(text);
  if (!text.empty() && !text.ends_with('\n')) result += line_end;
  return result.append(ignore_pattern).append(line_end);
}

}  // namespace control_room
