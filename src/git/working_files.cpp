#include "working_files.hpp"

#include <unistd.h>

#include <set>

#include "control_room/git/refs.hpp"
#include "control_room/sys/fault.hpp"
#include "libgit2.hpp"

namespace control_room::git {
namespace {

bool may_be_sparse(const Checkout& checkout) {
  return sys::is_present(checkout.git_dir / "info/sparse-checkout");
}

class SmallIndex {
 public:
  SmallIndex(Repository& repository, const Checkout& checkout, const Entries& entries)
      : repository_(repository), checkout_(checkout), file_(repository.scratch_file()) {
    check(git_index_open(Out(index_), file_.c_str()), "make a temporary index");
    if (may_be_sparse(checkout)) add_absent_attributes(entries);
    for (const auto& [path, entry] : entries) add(path, entry, 0);
    check(git_index_write(index_.get()), "write a temporary index");
  }

  void git(const std::vector<std::string>& arguments, std::string input = "") {
    Call call{arguments, std::move(input), file_};
    // The first five keep the file in a form that libgit2 reads, and that needs no other file.
    call.settings = {"core.splitIndex=false",    "index.sparse=false",        "index.skipHash=false",
                     "core.fsmonitor=false",     "core.untrackedCache=false", "core.ignoreStat=false",
                     "core.hooksPath=/dev/null", "checkout.workers=0"};
    repository_.git(checkout_, std::move(call));
    check(git_index_read(index_.get(), 1), "read a temporary index");
  }

  [[nodiscard]] Entry entry(const std::string& path) const {
    const auto* found = git_index_get_bypath(index_.get(), path.c_str(), 0);
    return found == nullptr ? Entry{} : Entry{found->mode, to_id(found->id)};
  }

 private:
  void add(const std::string& path, const Entry& entry, std::uint16_t extended_flags) {
    if (!entry.exists()) return;
    git_index_entry added{};
    added.mode = entry.mode;
    added.id = to_oid(entry.id);
    added.flags_extended = extended_flags;
    added.path = path.c_str();
    check(git_index_add(index_.get(), &added), "stage " + path);
  }

  // A sparse checkout may leave a .gitattributes off the disk, and Git then reads it from the index.
  void add_absent_attributes(const Entries& entries) {
    std::set<std::string> files{".gitattributes"};
    for (const auto& [path, entry] : entries) {
      for (const auto& folder : folders_above(path)) files.insert(folder + "/.gitattributes");
    }
    const auto head = tree_of(repository_, head_commit(repository_, checkout_));
    for (const auto& file : files) {
      if (entries.contains(file) || sys::is_present(checkout_.folder / file)) continue;
      add(file, file_at(repository_, head, file), GIT_INDEX_ENTRY_SKIP_WORKTREE);
    }
  }

  Repository& repository_;
  const Checkout& checkout_;
  fs::path file_;
  IndexHandle index_;
};

void remove_file(const Checkout& checkout, const std::string& path) {
  const auto file = checkout.folder / path;
  if (find_blocking_parent(checkout, path)) return;
  if (sys::type_of(file) == fs::file_type::directory) {
    rmdir(file.c_str());  // like Git, leave a submodule that has files in it
  } else {
    fs::remove(file);
  }
  sys::remove_empty_parents(file, checkout.folder);
}

// Only Git knows the sparse patterns, and only read-tree applies them. It runs on an empty folder here.
std::vector<std::string> select_sparse(Repository& repository, const Checkout& checkout,
                                       const std::vector<Change>& absent) {
  const auto probe = repository.scratch_file();
  fs::create_directory(probe);
  std::vector<Change> placeholders;
  placeholders.reserve(absent.size());
  git_oid nothing{};
  check(git_blob_create_from_buffer(&nothing, repository.handle(), "", 0), "write an empty blob");
  for (const auto& change : absent)
    placeholders.push_back({change.path, {}, {GIT_FILEMODE_BLOB, to_id(nothing)}});
  repository.git(checkout, {{"read-tree", "--reset", "-u", "--no-recurse-submodules",
                             apply_changes(repository, {}, placeholders).hex},
                            "",
                            repository.scratch_file(),
                            {{"GIT_DIR", checkout.git_dir.string()}, {"GIT_WORK_TREE", probe.string()}},
                            {"core.fsmonitor=false", "core.hooksPath=/dev/null"}});
  auto sparse = paths_of(absent);
  std::erase_if(sparse, [&](const std::string& path) { return sys::is_present(probe / path); });
  return sparse;
}

}  // namespace

std::optional<std::string> find_blocking_parent(const Checkout& checkout, const std::string& path) {
  for (const auto& folder : folders_above(path)) {
    const auto type = sys::type_of(checkout.folder / folder);
    if (type == fs::file_type::not_found) break;
    if (type != fs::file_type::directory) return folder;
  }
  return std::nullopt;
}

fs::file_type working_type(const Checkout& checkout, const std::string& path) {
  return find_blocking_parent(checkout, path) ? fs::file_type::not_found
                                              : sys::type_of(checkout.folder / path);
}

std::string null_separated(const std::vector<std::string>& paths) {
  std::string text;
  for (const auto& path : paths) text.append(path) += '\0';
  return text;
}

Entries hash_files(Repository& repository, const Checkout& checkout, const Entries& known, Content content) {
  if (known.empty()) return {};
  std::string paths;
  for (const auto& [path, entry] : known) paths.append(path) += '\0';
  SmallIndex index(repository, checkout, known);
  std::vector<std::string> arguments{"update-index", "--add", "--remove", "--replace", "-z", "--stdin"};
  if (content == Content::OnlyHash) arguments.insert(arguments.begin() + 1, "--info-only");
  index.git(arguments, paths);
  Entries hashed;
  for (const auto& [path, entry] : known) {
    hashed[path] = index.entry(path);
    if (content == Content::Store && hashed[path] != entry) repository.note_object(hashed[path].id);
  }
  return hashed;
}

std::vector<std::string> write_files(Repository& repository, const Checkout& checkout,
                                     const std::vector<Change>& changes, const Entries& may_stay_sparse) {
  Entries written;
  std::vector<Change> absent;
  const bool sparse_checkout = may_be_sparse(checkout);
  for (const auto& change : changes) {
    if (!change.after.exists()) {
      remove_file(checkout, change.path);
      continue;
    }
    written[change.path] = change.after;
    if (sparse_checkout && may_stay_sparse.contains(change.path) &&
        working_type(checkout, change.path) == fs::file_type::not_found) {
      absent.push_back(change);
    }
  }
  sys::fault_point("files removed");

  auto sparse = absent.empty() ? std::vector<std::string>() : select_sparse(repository, checkout, absent);
  for (const auto& path : sparse) written.erase(path);
  if (!written.empty()) SmallIndex(repository, checkout, written).git({"checkout-index", "--all", "--force"});
  sys::fault_point("files written");
  return sparse;
}

}  // namespace control_room::git
