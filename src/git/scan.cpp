#include "control_room/git/scan.hpp"

#include <charconv>
#include <map>

#include "control_room/sys/text.hpp"
#include "working_files.hpp"

namespace control_room::git {
namespace {

// Splits a record into `count` words and the path that follows them.
std::vector<std::string_view> words_and_path(std::string_view record, std::size_t count) {
  std::vector<std::string_view> words;
  while (words.size() < count) {
    words.push_back(record.substr(0, record.find(' ')));
    record.remove_prefix(words.back().size() + 1);
  }
  if (record.ends_with('/')) record.remove_suffix(1);
  words.push_back(record);
  return words;
}

Entry parse_entry(std::string_view mode, std::string_view id) {
  Entry entry;
  std::from_chars(mode.data(), mode.data() + mode.size(), entry.mode, 8);
  if (entry.exists()) entry.id.hex = id;
  return entry;
}

// Our worktrees stay out even if the ignore line has been deleted.
bool is_ours(std::string_view path) { return path.starts_with(".control-room/"); }

Status run_status(const Repository& repository, const Checkout& checkout, const std::string& untracked,
                  const std::string& ignored) {
  // Each flag overrides a setting that would hide changes.
  return {repository.git(checkout,
                         {.arguments = {"status", "--porcelain=v2", "-z", "--untracked-files=" + untracked,
                                        "--no-renames", "--ignore-submodules=none", "--ignored=" + ignored},
                          .settings = {"status.showUntrackedFiles=" + untracked}})};
}

class StatusReader {
 public:
  StatusReader(Scan& scan, const ScanOptions& options) : scan_(scan), options_(options) {}

  void read(std::string_view record) {
    if (record.starts_with("1 ")) read_tracked(words_and_path(record, 8));
    if (record.starts_with("u ")) scan_.unmerged.emplace_back(words_and_path(record, 10).back());
    if (record.starts_with("! ")) scan_.ignored.emplace_back(words_and_path(record, 1).back());
    if (!record.starts_with("? ") || is_ours(record.substr(2))) return;
    const std::string path(words_and_path(record, 1).back());
    if (record.ends_with('/')) {
      scan_.nested_repositories.push_back(path);
    } else if (!withhold(path)) {
      changes_[path].path = path;
      note_content(path, {});
    }
  }

  void finish(Repository& repository, const Checkout& checkout) {
    for (auto& [path, entry] : hash_files(repository, checkout, unhashed_))
      changes_[path].after = std::move(entry);
    for (const auto& path : intended_) scan_.staged.push_back(changes_[path]);
    for (auto& [path, change] : changes_) {
      if (change.before != change.after) scan_.changes.push_back(std::move(change));
    }
  }

 private:
  bool withhold(const std::string& path) {
    // A file that is only unstaged has a record of each kind.
    return !changes_.contains(path) && options_.withholds && options_.withholds(path);
  }

  void note_content(const std::string& path, const Entry& staged) {
    if (const auto known = options_.known.find(path);
        known != options_.known.end() && (!staged.exists() || staged.mode == known->second.mode)) {
      changes_[path].after = known->second;
    } else {
      unhashed_[path] = staged;
    }
  }

  // 1 <staged><unstaged> <submodule> <HEAD mode> <index mode> <working mode> <HEAD id> <index id> <path>
  void read_tracked(const std::vector<std::string_view>& words) {
    const std::string path(words[8]);
    const char unstaged = words[1][1];
    const auto staged = parse_entry(words[4], words[7]);
    const auto working = parse_entry(words[5], "");
    if (working.is_submodule() && !staged.is_submodule()) {
      scan_.nested_repositories.push_back(path);
      return;
    }
    if (words[2].starts_with('S') && words[2].substr(2) != "..") scan_.edited_submodules.push_back(path);
    const auto committed = parse_entry(words[3], words[6]);
    if (!committed.exists() && working.is_blob() && withhold(path)) return;
    changes_[path] = {path, committed, unstaged == 'D' ? Entry{} : staged};
    if (unstaged != '.' && unstaged != 'D') note_content(path, staged);
    if (words[1][0] != '.') scan_.staged.push_back({path, changes_[path].before, staged});
    if (unstaged == 'A') intended_.push_back(path);
  }

  Scan& scan_;
  const ScanOptions& options_;
  std::map<std::string, Change> changes_;
  Entries unhashed_;
  std::vector<std::string> intended_;  // by `git add --intent-to-add`
};

}  // namespace

Status read_status(const Repository& repository, const Checkout& checkout, Ignored ignored) {
  return run_status(repository, checkout, "all", ignored == Ignored::List ? "matching" : "no");
}

Status read_tracked_status(const Repository& repository, const Checkout& checkout) {
  return run_status(repository, checkout, "no", "no");
}

Entries read_files(Repository& repository, const Checkout& checkout, const Entries& expected) {
  auto present = expected;
  std::erase_if(present, [&](const auto& each) {
    const auto type = working_type(checkout, each.first);
    return type != fs::file_type::regular && type != fs::file_type::symlink;
  });
  auto found = hash_files(repository, checkout, present);
  for (const auto& [path, entry] : expected) found.try_emplace(path);
  return found;
}

std::vector<std::string> list_untracked(const Repository& repository, const Checkout& checkout) {
  const auto listed = repository.git(checkout, {{"ls-files", "-z", "--others", "--directory"}});
  std::vector<std::string> paths;
  for (const auto path : sys::split(listed, '\0')) {
    if (!is_ours(path)) paths.emplace_back(path);
  }
  return paths;
}

std::vector<std::string> list_ignored(const Repository& repository, const Checkout& checkout) {
  const auto status = read_status(repository, checkout, Ignored::List);
  std::vector<std::string> paths;
  for (const auto record : sys::split(status.records, '\0')) {
    if (record.starts_with("! ") && !is_ours(record.substr(2))) paths.emplace_back(record.substr(2));
  }
  return paths;
}

std::vector<std::string> list_mentioned(const Status& status) {
  std::vector<std::string> paths;
  for (const auto record : sys::split(status.records, '\0')) {
    if (record.starts_with("1 ")) paths.emplace_back(words_and_path(record, 8).back());
    if (record.starts_with("? ")) paths.emplace_back(words_and_path(record, 1).back());
  }
  return paths;
}

std::vector<std::string> list_files(Repository& repository, const Checkout& checkout,
                                    const std::vector<std::string>& globs) {
  Call call{{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"},
            "",
            {},
            {{"GIT_LITERAL_PATHSPECS", std::nullopt}}};
  for (auto glob : globs) {
    if (glob.ends_with('/')) glob.pop_back();
    if (glob.find('/') == std::string::npos) glob.insert(0, "**/");
    const auto pathspec = ":(glob)" + glob.substr(glob.starts_with('/') ? 1 : 0);
    call.arguments.insert(call.arguments.end(), {pathspec, pathspec + "/**"});
  }
  const auto listed = repository.git(checkout, std::move(call));
  const auto paths = sys::split(listed, '\0');
  return {paths.begin(), paths.end()};
}

std::vector<std::string> filter_ignored(const Repository& repository, const Checkout& checkout,
                                        const std::vector<std::string>& paths) {
  if (paths.empty()) return {};
  std::string spelled;
  for (const auto& path : paths)
    spelled.append("./").append(path) += '\0';  // so that none reads as a pathspec
  const auto answer =
      repository.try_git(checkout, {{"check-ignore", "--no-index", "-z", "--stdin"}, spelled}).out;
  std::vector<std::string> ignored;
  for (const auto path : sys::split(answer, '\0'))
    ignored.push_back(fs::path(path).lexically_normal().string());
  return ignored;
}

std::vector<std::string> list_ignored_matching(const Repository& repository, const Checkout& checkout,
                                               const fs::path& file) {
  const auto matching = repository.git(
      checkout, {{"ls-files", "-z", "--others", "--ignored", "--exclude-from=" + file.string()}});
  std::vector<std::string> candidates;
  for (const auto path : sys::split(matching, '\0')) {
    if (!path.ends_with('/') && !is_ours(path)) candidates.emplace_back(path);
  }
  return filter_ignored(repository, checkout, candidates);
}

Scan scan(Repository& repository, const Checkout& checkout, const ScanOptions& options) {
  return finish_scan(repository, checkout, read_status(repository, checkout), options);
}

Scan finish_scan(Repository& repository, const Checkout& checkout, const Status& status,
                 const ScanOptions& options) {
  Scan found;
  StatusReader reader(found, options);
  for (const auto record : sys::split(status.records, '\0')) reader.read(record);
  for (const auto& path : options.added) reader.read("? " + path);
  reader.finish(repository, checkout);
  if (!sys::is_present(checkout.folder / ".gitmodules")) return found;
  // Git does not look inside a submodule that was never checked out, which in a new worktree is every one.
  for (auto& path : list_populated_submodules(repository, checkout)) {
    if (!sys::is_present(checkout.folder / path / ".git")) found.edited_submodules.push_back(std::move(path));
  }
  return found;
}

std::vector<std::string> list_unmerged(Repository& repository, const Checkout& checkout) {
  std::vector<std::string> paths;
  const auto stages = repository.git(checkout, {{"ls-files", "--unmerged", "-z"}});
  for (const auto record : sys::split(stages, '\0')) {
    if (const auto path = record.substr(record.find('\t') + 1); paths.empty() || paths.back() != path)
      paths.emplace_back(path);
  }
  return paths;
}

std::vector<std::string> list_unwatched(Repository& repository, const Checkout& checkout,
                                        const Status& with_ignored) {
  std::vector<std::string> paths;
  for (const auto record : sys::split(with_ignored.records, '\0')) {
    if (record.starts_with("! ") || (record.starts_with("? ") && is_ours(record.substr(2)))) {
      paths.emplace_back(words_and_path(record, 1).back());
    }
  }
  // "H" is an ordinary file; the other tags mean assume-unchanged or skip-worktree.
  const auto tagged = repository.git(checkout, {{"ls-files", "-v", "-z"}});
  for (const auto record : sys::split(tagged, '\0')) {
    if (!record.starts_with("H ") && sys::is_present(checkout.folder / record.substr(2)))
      paths.emplace_back(record.substr(2));
  }
  return paths;
}

std::vector<std::string> list_unregistered_submodules(Repository& repository,
                                                      const std::vector<Change>& changes,
                                                      const ObjectId& tree) {
  std::vector<std::string> paths;
  for (const auto& change : changes) {
    if (change.after.is_submodule() && !change.before.is_submodule()) paths.push_back(change.path);
  }
  if (paths.empty()) return paths;
  const auto registered =
      repository
          .try_git(repository.primary(),
                   {{"config", "-z", "--blob", tree.hex + ":.gitmodules", "--get-regexp", "\\.path$"}})
          .out;
  for (const auto record : sys::split(registered, '\0'))
    std::erase(paths, record.substr(record.find('\n') + 1));
  return paths;
}

std::vector<std::string> list_populated_submodules(Repository& repository, const Checkout& checkout) {
  std::vector<std::string> paths;
  const auto staged = repository.git(checkout, {{"ls-files", "--stage", "-z"}});
  for (const auto record : sys::split(staged, '\0')) {
    if (!record.starts_with("160000 ")) continue;
    const auto path = record.substr(record.find('\t') + 1);
    if (fs::is_directory(checkout.folder / path) && !fs::is_empty(checkout.folder / path))
      paths.emplace_back(path);
  }
  return paths;
}

}  // namespace control_room::git
