// A task's card: its goal, what to read first, where it may change files, and when it is done.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "control_room/domain/fields.hpp"

namespace control_room {

// Globs are as in .gitignore, without negation: `*` stays within a name, `**` crosses folders, a glob with no
// slash matches at any depth, and a folder stands for all that is in it.
bool matches_glob(std::string_view glob, std::string_view path);
std::string require_glob(std::string_view label, std::string_view glob);

struct Card {
  std::string goal;
  std::vector<std::string> read;
  std::vector<std::string> allow;
  std::vector<std::string> forbid;
  std::vector<std::string> done_when;

  bool operator==(const Card&) const = default;
  [[nodiscard]] bool empty() const { return *this == Card(); }
};

struct CardList {
  const char* key;
  const char* label;
  std::vector<std::string> Card::*items;
};

// The most binding first.
inline constexpr std::array<CardList, 4> card_lists{{{"forbid", "Never change", &Card::forbid},
                                                     {"allow", "Change only", &Card::allow},
                                                     {"doneWhen", "Done when", &Card::done_when},
                                                     {"read", "Read first", &Card::read}}};

// `card`, with the parts that `changes` names replaced. An empty text clears a part.
Card change_card(Card card, const Fields& changes);
Fields to_fields(const Card& card);

enum class Scope { Inside, Outside, Forbidden };
Scope scope_of(const Card& card, std::string_view path);
// Whether `after` could let the task change a file that `before` did not.
bool widens_scope(const Card& before, const Card& after);

}  // namespace control_room
