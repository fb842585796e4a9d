// A task's card: its goal, what to read first, where it may change files, and when it is done.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "control_room/domain/notes.hpp"

namespace control_room {

// Globs are as in .gitignore, without negation: `*` stays within a name, `**` crosses folders, a glob with no
// slash matches at any depth, and a folder stands for all that is in it.
bool matches_glob(std::string_view glob, std::string_view path);
std::string require_glob(std::string_view label, std::string_view glob);

// Its lists, each with what people read it as, the most binding first.
inline constexpr std::array<std::pair<const char*, const char*>, 4> card_lists{{{"forbid", "Never change"},
                                                                                {"allow", "Change only"},
                                                                                {"doneWhen", "Done when"},
                                                                                {"read", "Read first"}}};
// A card's lists are stored one item to a line.
std::vector<std::string> card_list(const Fields& card, std::string_view key);

enum class Scope { Inside, Outside, Forbidden };
Scope scope_of(const Fields& card, std::string_view path);
// Whether setting `changes` could let the task change a file that it could not before.
bool widens_scope(const Fields& card, const Fields& changes);

}  // namespace control_room
