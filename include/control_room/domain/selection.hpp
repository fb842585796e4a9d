// Which files the user has named to --include and --exclude.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace control_room {

enum class Choice { None, Include, Exclude };

// What one review or approval names.
struct NamedFiles {
  std::vector<std::string> included;
  std::vector<std::string> excluded;
  bool includes_preexisting = false;
};

struct Selection {
  // From the top of the workspace, which is ".". A folder stands for all that is in it.
  std::map<std::string, Choice> paths;
  bool includes_preexisting = false;

  // A folder overrides what was said of its contents before.
  void add(const NamedFiles& named);
  // The name that is nearest to the file decides.
  [[nodiscard]] Choice choice_for(const std::string& path) const;

  bool operator==(const Selection&) const = default;
};

}  // namespace control_room
