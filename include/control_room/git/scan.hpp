// What a checkout holds that its HEAD does not. A scan changes neither its files nor its index.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "control_room/git/trees.hpp"

namespace control_room::git {

struct Scan {
  // What `git add --all` would commit, by path. The content is stored; nested repositories are not here.
  std::vector<Change> changes;
  std::vector<Change> staged;  // what the index holds that HEAD does not

  std::vector<std::string> unmerged;
  std::vector<std::string> nested_repositories;
  std::vector<std::string> edited_submodules;
  std::vector<std::string> ignored;  // if asked for; a folder stands for all that is in it
};

enum class Ignored { Skip, List };

struct ScanOptions {
  std::function<bool(const std::string&)>
      withholds;                   // asked of each new file; if so, it is not read or listed
  Entries known;                   // what these files hold, so that they need not be read
  std::vector<std::string> added;  // untracked files that the status does not list
};

Scan scan(Repository& repository, const Checkout& checkout, const ScanOptions& options = {});

// A scan's first half, which reads no file's content. Several threads may take these at once.
struct Status {
  std::string records;
};
Status read_status(const Repository& repository, const Checkout& checkout, Ignored ignored = Ignored::Skip);
std::vector<std::string> list_mentioned(const Status& status);
// Without the untracked files, which saves reading the folders.
Status read_tracked_status(const Repository& repository, const Checkout& checkout);

Scan finish_scan(Repository& repository, const Checkout& checkout, const Status& status,
                 const ScanOptions& options = {});

// What these files hold now, with their content stored. Anything but a file or a link counts as absent.
Entries read_files(Repository& repository, const Checkout& checkout, const Entries& expected);

// All that the index lacks, ignored or not. A folder with no tracked file is one item, ending in a slash, and
// is not looked into.
std::vector<std::string> list_untracked(const Repository& repository, const Checkout& checkout);
// Only the ignored ones, in the same form.
std::vector<std::string> list_ignored(const Repository& repository, const Checkout& checkout);

// The files, tracked or not, that match any of `globs` and are not ignored.
std::vector<std::string> list_files(Repository& repository, const Checkout& checkout,
                                    const std::vector<std::string>& globs);
// Those of `paths` that the checkout's ignore rules match. They need not exist.
std::vector<std::string> filter_ignored(const Repository& repository, const Checkout& checkout,
                                        const std::vector<std::string>& paths);
// The ignored files that the patterns in `file` also match.
std::vector<std::string> list_ignored_matching(const Repository& repository, const Checkout& checkout,
                                               const fs::path& file);

// Much cheaper than a scan: it reads only the index.
std::vector<std::string> list_unmerged(Repository& repository, const Checkout& checkout);

// Files and folders on disk that a scan passes over: the ignored ones, and those whose edits the index has
// been told to overlook.
std::vector<std::string> list_unwatched(Repository& repository, const Checkout& checkout,
                                        const Status& with_ignored);
// The submodules in `changes` that are new, and that the .gitmodules of `tree` does not name.
std::vector<std::string> list_unregistered_submodules(Repository& repository,
                                                      const std::vector<Change>& changes,
                                                      const ObjectId& tree);
// The submodules whose folders have anything in them.
std::vector<std::string> list_populated_submodules(Repository& repository, const Checkout& checkout);

}  // namespace control_room::git
