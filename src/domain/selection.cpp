#include "control_room/domain/selection.hpp"

#include "control_room/sys/text.hpp"

namespace control_room {

void Selection::add(const Fields& payload) {
  includes_preexisting = includes_preexisting || payload.contains("includePreexisting");
  Selection added;
  for (const auto& [key, choice] : {std::pair{"include", Choice::Include}, {"exclude", Choice::Exclude}}) {
    const auto named = field_text(payload, key);
    for (const auto path : sys::split(named, '\n')) added.paths[std::string(path)] = choice;
  }
  std::erase_if(paths, [&](const auto& earlier) { return added.choice_for(earlier.first) != Choice::None; });
  paths.merge(added.paths);
}

Choice Selection::choice_for(const std::string& path) const {
  if (paths.empty()) return Choice::None;
  for (auto name = sys::printable(path);; name.resize(name.rfind('/'))) {
    if (const auto named = paths.find(name); named != paths.end()) return named->second;
    if (name.find('/') == std::string::npos) return paths.contains(".") ? paths.at(".") : Choice::None;
  }
}

}  // namespace control_room
