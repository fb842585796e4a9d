#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "control_room/git/repository.hpp"

namespace control_room::git {

struct Merge {
  ObjectId tree;  // with conflict markers in it, where there are conflicts in text
  std::vector<std::string> conflicts;
};

// The three-way merge of trees that plain Git would make, from a merge base of the caller's choosing.
// `checkout` supplies attributes and merge drivers; its files and index are not touched.
Merge merge_trees(Repository& repository, const Checkout& checkout, const ObjectId& ancestor,
                  const ObjectId& base, const ObjectId& task);

// Settles those conflicts of `merged` in which the two sides' lines only touch. It is for taking a change out
// from between others, as from a changelog.
Merge settle_touching(Repository& repository, Merge merged, const ObjectId& ancestor, const ObjectId& base,
                      const ObjectId& task);

struct MarkerCount {
  std::size_t ours = 0;       // opening and closing lines that `merge_trees` wrote, known by their labels
  std::size_t dividers = 0;   // ======= lines, which ordinary text may have too
  std::size_t ancestors = 0;  // ||||||| lines, likewise
};

MarkerCount count_markers(std::string_view text);

}  // namespace control_room::git
