// Changes to a text file, line by line and with no context.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace control_room::git {

struct LineChange {
  std::size_t first = 0;  // of the lines that it replaces, from 0; or the line that it inserts before
  std::size_t count = 0;
  std::string removed;
  std::string added;
};

// Nothing if either is binary.
std::optional<std::vector<LineChange>> diff_lines(std::string_view before, std::string_view after);

// Git calls two changes a conflict even if they only touch. This merges those, and gives nothing if they
// overlap.
std::optional<std::string> merge_touching(std::string_view ancestor, std::string_view left,
                                          std::string_view right);

}  // namespace control_room::git
