#include "index.hpp"

#include "control_room/sys/fault.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/text.hpp"
#include "working_files.hpp"

namespace control_room::git {

fs::path copy_index(Repository& repository, const Checkout& checkout) {
  auto copy = repository.scratch_file();
  // Git replaces an index by renaming, so a link is as private as a copy.
  if (sys::is_present(checkout.git_dir / "index")) sys::link_or_copy(checkout.git_dir / "index", copy);
  return copy;
}

Entries load_staged(Repository& repository, const Checkout& checkout, const ObjectId& tree) {
  const auto output =
      repository.git(checkout, {{"diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev",
                                 "--ignore-submodules=none", stored_tree(repository, tree).hex, "--"}});
  const auto fields = sys::split(output, '\0');
  Entries staged;
  // :<old mode> <new mode> <old id> <new id> <status>, then the path
  for (std::size_t at = 0; at + 1 < fields.size(); at += 2) {
    const auto words = sys::split(fields[at], ' ');
    const auto mode = static_cast<std::uint32_t>(std::stoul(std::string(words.at(1)), nullptr, 8));
    const bool absent = mode == 0 && words.at(4) != "U";
    staged[std::string(fields[at + 1])] = absent ? Entry{} : Entry{mode, {std::string(words.at(3))}};
  }
  return staged;
}

void update_index(Repository& repository, const Checkout& checkout, const IndexLock& /*held*/,
                  const IndexUpdate& update) {
  if (update.entries.empty()) return;
  const auto draft = copy_index(repository, checkout);
  const auto edit = [&](std::vector<std::string> arguments, std::string input) {
    if (input.empty()) return;
    // Git 2.39 duplicates entries that it sets inside a sparse index's folded folders.
    arguments.insert(arguments.begin(), {"update-index", "-z"});
    repository.git(checkout, {std::move(arguments),
                              std::move(input),
                              draft,
                              {},
                              {"index.sparse=false", "core.hooksPath=/dev/null"}});
  };

  // Removals go first, so that a file and a folder can swap. A few additions fit on the command line of the
  // next step, which saves a process.
  constexpr std::size_t few = 100;
  std::string removals;
  std::string additions;
  std::vector<std::string> few_additions;
  for (const auto& [path, entry] : update.entries) {
    if (entry.exists() && update.entries.size() <= few && !update.matching_files.empty()) {
      few_additions.insert(few_additions.end(),
                           {"--cacheinfo", sys::format("{:o},{},{}", entry.mode, entry.id.hex, path)});
      continue;
    }
    auto& records = entry.exists() ? additions : removals;
    records += sys::format("{:o} {:0>40}\t{}", entry.mode, entry.id.hex, path) + '\0';
  }
  edit({"--index-info"}, removals + additions);
  few_additions.insert(few_additions.begin(), {"--add", "--replace"});
  few_additions.insert(few_additions.end(), {"--remove", "--stdin"});
  edit(std::move(few_additions), null_separated(update.matching_files));
  edit({"--skip-worktree", "--stdin"}, null_separated(update.sparse));
  if (sys::is_present(draft)) fs::rename(draft, checkout.git_dir / "index");
  sys::fault_point("index written");
}

}  // namespace control_room::git
