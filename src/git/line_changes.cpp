#include "control_room/git/line_changes.hpp"

#include <algorithm>
#include <utility>

#include "libgit2.hpp"

namespace control_room::git {

std::optional<std::vector<LineChange>> diff_lines(std::string_view before, std::string_view after) {
  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.context_lines = 0;
  std::unique_ptr<git_patch, Release<git_patch_free>> patch;
  check(git_patch_from_buffers(Out(patch), before.data(), before.size(), nullptr, after.data(), after.size(),
                               nullptr, &options),
        "compare two files");
  if ((git_patch_get_delta(patch.get())->flags & GIT_DIFF_FLAG_BINARY) != 0) return std::nullopt;

  std::vector<LineChange> changes(git_patch_num_hunks(patch.get()));
  for (std::size_t at = 0; at < changes.size(); ++at) {
    const git_diff_hunk* hunk = nullptr;
    std::size_t line_count = 0;
    check(git_patch_get_hunk(&hunk, &line_count, patch.get(), at), "compare two files");
    auto& change = changes[at];
    change.count = static_cast<std::size_t>(hunk->old_lines);
    change.first = static_cast<std::size_t>(hunk->old_start) - (change.count == 0 ? 0 : 1);
    for (std::size_t number = 0; number < line_count; ++number) {
      const git_diff_line* line = nullptr;
      check(git_patch_get_line_in_hunk(&line, patch.get(), at, number), "compare two files");
      if (line->origin == GIT_DIFF_LINE_DELETION) change.removed.append(line->content, line->content_len);
      if (line->origin == GIT_DIFF_LINE_ADDITION) change.added.append(line->content, line->content_len);
    }
  }
  return changes;
}

std::optional<std::string> merge_touching(std::string_view ancestor, std::string_view left,
                                          std::string_view right) {
  auto changes = diff_lines(ancestor, left);
  const auto others = diff_lines(ancestor, right);
  if (!changes || !others) return std::nullopt;
  changes->insert(changes->end(), others->begin(), others->end());
  const auto place = [](const LineChange& change) { return std::pair(change.first, change.count); };
  std::sort(changes->begin(), changes->end(),
            [&](const LineChange& one, const LineChange& other) { return place(one) < place(other); });

  std::string merged;
  std::size_t line = 0;
  std::optional<std::pair<std::size_t, std::size_t>> last_place;
  for (const auto& change : *changes) {
    if (change.first < line || std::exchange(last_place, place(change)) == place(change)) return std::nullopt;
    for (; line < change.first; ++line) {
      const auto length = std::min(ancestor.find('\n'), ancestor.size() - 1) + 1;
      merged += ancestor.substr(0, length);
      ancestor.remove_prefix(length);
    }
    if (!merged.empty() && !merged.ends_with('\n') && !change.added.empty()) return std::nullopt;
    merged += change.added;
    ancestor.remove_prefix(change.removed.size());
    line += change.count;
  }
  return merged += ancestor;
}

}  // namespace control_room::git
