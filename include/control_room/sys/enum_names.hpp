// Names for an enum's values. Beside the enum, define `names_of`, which lists them in order:
//
//   constexpr auto names_of(Health) { return std::array{"ok", "note", "fault"}; }
#pragma once

#include <optional>
#include <string_view>

namespace control_room {

template <typename Enum>
concept NamedEnum = requires(Enum value) {
  names_of(value);
};

template <NamedEnum Enum>
constexpr std::string_view name_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
constexpr std::optional<Enum> parse_name(std::string_view name) {
  const auto names = names_of(Enum{});
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (names[at] == name) return static_cast<Enum>(at);
  }
  return std::nullopt;
}

}  // namespace control_room
