#include "control_room/domain/card.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "control_room/domain/input.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {
namespace {

bool includes_all(const std::vector<std::string>& whole, const std::vector<std::string>& part) {
  return std::all_of(part.begin(), part.end(), [&](const auto& item) {
    return std::find(whole.begin(), whole.end(), item) != whole.end();
  });
}

// Certain only in the plain cases: the same glob, or one that starts in a folder which another covers whole.
bool is_covered(const std::vector<std::string>& globs, const std::string& glob) {
  return std::any_of(globs.begin(), globs.end(), [&](std::string_view wider) {
    if (wider == glob) return true;
    if (wider.ends_with("/**")) wider.remove_suffix(2);
    return glob.starts_with(std::string(wider) + (wider.ends_with('/') ? "" : "/")) &&
           glob.substr(0, glob.size() - 1).find('/') != std::string::npos;
  });
}

}  // namespace

bool matches_glob(std::string_view glob, std::string_view path) {
  const bool anchored = glob.substr(0, glob.size() - 1).find('/') != std::string_view::npos;
  // These two endings name a folder, which the path's own last name is not.
  const bool folder_only = glob.ends_with('/') || glob.ends_with("/**");
  if (glob.ends_with("/**")) glob.remove_suffix(2);
  const auto names = sys::split(path, '/');
  // reached[n]: the glob so far matches the first n names. fnmatch knows
  // no `**`, so it gets one name at a time.
  std::vector<bool> reached(names.size() + 1, !anchored);
  reached[0] = true;
  for (const auto part : sys::split(glob, '/')) {
    if (part.empty() || part == ".") continue;
    std::vector<bool> next(reached.size());
    for (std::size_t count = 0; count < reached.size(); ++count) {
      next[count] = part == "**" ? reached[count] || (count > 0 && next[count - 1])
                                 : count > 0 && reached[count - 1] &&
                                       fnmatch(std::string(part).c_str(),
                                               std::string(names[count - 1]).c_str(), 0) == 0;
    }
    reached = std::move(next);
  }
  if (folder_only) reached.back() = false;
  return std::find(reached.begin(), reached.end(), true) != reached.end();
}

std::string require_glob(std::string_view label, std::string_view glob) {
  auto text = require_line(label, glob, limits::key);
  const auto parts = sys::split(text, '/');
  const auto bracket = text.rfind('[');
  const char* problem = nullptr;
  if (bracket != std::string::npos && text.find(']', bracket) == std::string::npos)
    problem = "has a [ with no ]";
  if (std::find(parts.begin(), parts.end(), "..") != parts.end()) problem = "leads out of the project";
  if (text.starts_with('!') || text.find('{') != std::string::npos)
    problem = "uses ! or {}, which are not supported";
  if (problem == nullptr) return text;
  throw Error(ErrorCode::InvalidArgument, std::string(label) + ": the glob '" + text + "' " + problem + ".",
              "Write it from the top of the project, as in 'src/**/*.cpp'.");
}

Card change_card(Card card, const Fields& changes) {
  if (changes.contains("goal")) card.goal = field_text(changes, "goal");
  for (const auto& list : card_lists) {
    if (changes.contains(list.key)) card.*list.items = field_list(changes, list.key);
  }
  return card;
}

Fields to_fields(const Card& card) {
  Fields fields{{"goal", card.goal}};
  for (const auto& list : card_lists) fields[list.key] = sys::join(card.*list.items, "\n");
  std::erase_if(fields, [](const auto& field) { return field.second.empty(); });
  return fields;
}

Scope scope_of(const Card& card, std::string_view path) {
  const auto matches = [&](const std::string& glob) { return matches_glob(glob, path); };
  if (std::any_of(card.forbid.begin(), card.forbid.end(), matches)) return Scope::Forbidden;
  return card.allow.empty() || std::any_of(card.allow.begin(), card.allow.end(), matches) ? Scope::Inside
                                                                                          : Scope::Outside;
}

bool widens_scope(const Card& before, const Card& after) {
  const auto was_allowed = [&](const std::string& glob) { return is_covered(before.allow, glob); };
  const bool allows_more =
      !before.allow.empty() &&
      (after.allow.empty() || !std::all_of(after.allow.begin(), after.allow.end(), was_allowed));
  return allows_more || !includes_all(after.forbid, before.forbid);
}

}  // namespace control_room
