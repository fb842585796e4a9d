#include "control_room/domain/input.hpp"

#include <algorithm>

#include "control_room/domain/titles.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/suggestion.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

std::string require_within(std::string_view label, std::string_view value, std::size_t limit,
                           sys::Layout layout) {
  const auto refusal = [&](const std::string& problem, const char* hint) {
    return Error(ErrorCode::InvalidArgument, sys::format("{} {}.", label, problem), hint);
  };
  value = sys::trim(value);
  const auto characters = sys::decode_utf8(value);
  if (!characters) throw refusal("is not UTF-8", "Send it again as UTF-8 text.");
  if (characters->empty()) throw refusal("is empty", "Give it some text.");
  if (characters->size() > limit) {
    throw refusal(sys::format("has {} characters, and the limit is {}", characters->size(), limit),
                  "Shorten it.");
  }
  for (const char32_t character : *characters) {
    if (!sys::is_unsafe_to_show(character, layout)) continue;
    if (character == '\n' || character == '\r') throw refusal("holds a line break", "Put it on one line.");
    throw refusal(sys::format("holds the control character U+{:04X}", static_cast<unsigned>(character)),
                  "Remove that character.");
  }
  return std::string(value);
}

}  // namespace

std::string require_line(std::string_view label, std::string_view value, std::size_t limit) {
  return require_within(label, value, limit, sys::Layout::OneLine);
}

std::string require_text(std::string_view label, std::string_view value, std::size_t limit) {
  std::string text;
  for (auto line : sys::split(value, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    text.append(line) += '\n';
  }
  return require_within(label, text, limit, sys::Layout::Lines);
}

std::string require_name(std::string_view value) {
  return require_line("The name", without_title_prefix(sys::trim(value)), limits::name);
}

std::string require_choice(std::string_view label, std::string_view choices, std::string_view value) {
  auto chosen = sys::ascii_lower(sys::trim(value));
  const auto known = sys::split(choices, '|');
  if (std::find(known.begin(), known.end(), chosen) != known.end()) return chosen;
  throw Error(ErrorCode::InvalidArgument, sys::format("{} cannot be '{}'.", label, sys::echo(value)),
              sys::suggest(chosen, known) + "Choose one of " + std::string(choices) + ".");
}

}  // namespace control_room
