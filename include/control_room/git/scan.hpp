// What a checkout holds that its HEAD does not. A scan changes neither its files nor its index.
#pragma once

#include <string>
#include <vector>

#include "control_room/git/trees.hpp"

namespace control_room::git {

struct Scan {
  fs::file_time_type started_at;
  // What `git add --all` would commit, by path. The content is stored; nested repositories are not here.
  std::vector<Change> changes;
  std::vector<Change> staged;  // what the index holds that HEAD does not
  std::vector<std::string> unmerged;
  std::vector<std::string> nested_repositories;
  std::vector<std::string> edited_submodules;
};

Scan scan(Repository& repository, const Checkout& checkout);

// Much cheaper than a scan: it reads only the index.
std::vector<std::string> list_unmerged(Repository& repository, const Checkout& checkout);

// Files and folders on disk that a scan passes over: the ignored ones, and those whose edits the index has
// been told to overlook.
std::vector<std::string> list_unwatched(Repository& repository, const Checkout& checkout);
// The submodules that are checked out.
std::vector<std::string> list_populated_submodules(Repository& repository, const Checkout& checkout);

}  // namespace control_room::git
