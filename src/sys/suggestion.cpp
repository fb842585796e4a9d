#include "control_room/sys/suggestion.hpp"

#include <algorithm>
#include <map>

#include "control_room/sys/text.hpp"

namespace control_room::sys {
namespace {

// Letters added, dropped, changed, or swapped with a neighbour.
std::size_t count_slips(std::string_view typed, std::string_view known) {
  std::vector slips(typed.size() + 1, std::vector<std::size_t>(known.size() + 1));
  for (std::size_t i = 0; i <= typed.size(); ++i) {
    for (std::size_t j = 0; j <= known.size(); ++j) {
      auto& here = slips[i][j];
      here = i + j;
      if (i == 0 || j == 0) continue;
      here = std::min({slips[i - 1][j] + 1, slips[i][j - 1] + 1,
                       slips[i - 1][j - 1] + (typed[i - 1] == known[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && typed[i - 1] == known[j - 2] && typed[i - 2] == known[j - 1])
        here = std::min(here, slips[i - 2][j - 2] + 1);
    }
  }
  return slips.back().back();
}

}  // namespace

std::string suggest(std::string_view typed, const std::vector<std::string_view>& known) {
  constexpr std::size_t longest = 40;
  constexpr std::size_t most_suggestions = 3;
  const auto word = ascii_lower(typed.substr(0, longest));
  const auto letters = word.size() - std::min(word.find_first_not_of('-'), word.size());
  std::map<std::size_t, std::vector<std::string>> by_slips;
  for (const auto each : known) {
    const auto slips =
        letters >= 3 && each != word &&
                (each.starts_with(word) || (word.starts_with("--") && each.ends_with(word.substr(1))))
            ? 1
            : count_slips(word, each);
    if (slips <= (letters > 4 ? 2U : 1U) && by_slips[slips].size() < most_suggestions)
      by_slips[slips].emplace_back(each);
  }
  return by_slips.empty() ? "" : "Did you mean `" + join(by_slips.begin()->second, "` or `") + "`? ";
}

}  // namespace control_room::sys
