#include "control_room/git/detached_checkout.hpp"

#include "control_room/git/trees.hpp"
#include "control_room/git/worktrees.hpp"
#include "control_room/sys/trash.hpp"

namespace control_room::git {
namespace {

constexpr std::string_view record_prefix = "control-room-detached-";

fs::path record_of(const Checkout& primary, const fs::path& folder) {
  return primary.git_dir / "worktrees" / (std::string(record_prefix) + folder.filename().string());
}

}  // namespace

bool is_detached_checkout(const Checkout& worktree) {
  return worktree.git_dir.filename().string().starts_with(record_prefix);
}

std::optional<Checkout> find_detached_checkout(const Checkout& primary, const fs::path& folder) {
  auto checkout = find_worktree(primary, folder);
  return checkout && checkout->git_dir == record_of(primary, folder) ? checkout : std::nullopt;
}

Checkout add_detached_checkout(Repository& repository, const fs::path& folder, const ObjectId& commit) {
  remove_detached_checkout(repository.primary(), folder);
  fs::create_directories(folder);
  Checkout checkout{fs::canonical(folder), record_of(repository.primary(), folder)};
  // Git dies on a record that is half written, so it appears in one rename.
  const auto draft = repository.scratch_file();
  fs::create_directory(draft);
  sys::write_file(draft / "commondir", "../..\n");
  sys::write_file(draft / "gitdir", (checkout.folder / ".git").string() + "\n");
  sys::write_file(draft / "HEAD", commit.hex + "\n");
  sys::write_file(checkout.folder / ".git", "gitdir: " + checkout.git_dir.string() + "\n");
  sys::move_path(draft, checkout.git_dir);
  return checkout;
}

void remove_detached_checkout(const Checkout& primary, const fs::path& folder) {
  std::error_code absent;
  fs::remove(record_of(primary, folder) / "gitdir", absent);  // from here on, Git passes over it
  fs::remove_all(record_of(primary, folder));
  if (sys::is_present(folder)) sys::discard_folder(folder, folder.parent_path() / "trash");
}

void reset_detached_checkout(Repository& repository, const Checkout& checkout, const ObjectId& commit) {
  for (const char* name :
       {"index.lock", "HEAD.lock", "MERGE_HEAD", "MERGE_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD",
        "rebase-merge", "rebase-apply", "sequencer", "refs", "info/sparse-checkout", "config.worktree"})
    fs::remove_all(checkout.git_dir / name);
  inherit_settings(repository, checkout);
  set_detached_head(checkout, commit);
  restore_tracked_files(repository, checkout, tree_of(repository, commit));
  repository.git(checkout, {{"clean", "-ffdq"}});
}

void restore_tracked_files(Repository& repository, const Checkout& checkout, const ObjectId& tree) {
  repository.git(checkout, {.arguments = {"read-tree", "--reset", "-u", "--no-recurse-submodules",
                                          stored_tree(repository, tree).hex},
                            .settings = {"checkout.workers=0", "core.ignoreStat=false",
                                         "core.fsmonitor=false", "core.hooksPath=/dev/null"}});
}

void set_detached_head(const Checkout& checkout, const ObjectId& commit) {
  sys::write_file(checkout.git_dir / "HEAD.next",
                  (commit.empty() ? "ref: refs/worktree/root" : commit.hex) + "\n");
  fs::rename(checkout.git_dir / "HEAD.next", checkout.git_dir / "HEAD");
}

}  // namespace control_room::git
