#include "control_room/domain/titles.hpp"

#include <algorithm>
#include <array>

#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

constexpr std::string_view emoji_presentation = "\uFE0F";
constexpr std::string_view awaiting_user_icon = "👉";
constexpr std::array<std::string_view, 10> circled_digits{"⓪", "①", "②", "③", "④", "⑤", "⑥", "⑦", "⑧", "⑨"};

bool strip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool strip_decoration(std::string_view& text) {
  for (const auto& spec : state_specs()) {
    // Copying often drops the presentation selector.
    if (!spec.icon.empty() && strip(text, spec.icon.substr(0, spec.icon.find(emoji_presentation))))
      return true;
  }
  for (const auto digit : circled_digits) {
    if (strip(text, digit)) return true;
  }
  return strip(text, awaiting_user_icon) || strip(text, emoji_presentation) || strip(text, " ") ||
         strip(text, "\u00A0");
}

}  // namespace

std::string title_of(const Task& task) {
  if (task.state == TaskState::Canceled) return task.name;
  std::string title(task.awaiting_user ? awaiting_user_icon : spec_of(task.state).icon);
  if (task.state == TaskState::Queued) {
    title += ' ';
    for (const char digit : std::to_string(task.queued_position)) {
      title += circled_digits.at(static_cast<std::size_t>(digit - '0'));
    }
  }
  return title + " " + task.id.text() + " - " + task.name;
}

std::string_view without_title_prefix(std::string_view text) {
  constexpr std::size_t shortest_id = std::string_view("T0001").size();
  while (true) {
    auto rest = text;
    while (strip_decoration(rest)) {
    }
    const auto id =
        rest.substr(0, rest.ends_with(" -") ? std::min(rest.find(" - "), rest.size() - 2) : rest.find(" - "));
    if (id == rest || id.size() < shortest_id || !id.starts_with('T') || !TaskId::parse(id)) return text;
    text = sys::trim(rest.substr(id.size() + 2));
  }
}

bool repeats_name(const Task& task, std::string_view subject) {
  return without_title_prefix(subject) != subject || sys::ascii_lower(subject) == sys::ascii_lower(task.name);
}

}  // namespace control_room
