#include "control_room/domain/selection.hpp"

#include "control_room/sys/text.hpp"

namespace control_room {

void Selection::add(const NamedFiles& named) {
  includes_preexisting = includes_preexisting || named.includes_preexisting;
  Selection added;
  for (const auto& path : named.included) added.paths[path] = Choice::Include;
  for (const auto& path : named.excluded) added.paths[path] = Choice::Exclude;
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
