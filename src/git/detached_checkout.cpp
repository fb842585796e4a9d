#include "control_room/git/detached_checkout.hpp"

#include "control_room/git/refs.hpp"
#include "control_room/git/trees.hpp"
#include "control_room/git/worktrees.hpp"
#include "control_room/sys/trash.hpp"

namespace control_room::git {
namespace {

constexpr std::string_view record_prefix = "control-room-detached-";
constexpr const char* temporary_ending = "-commit";

fs::path record_of(const Checkout& primary, const fs::path& folder) {
  return primary.git_dir / "worktrees" / (std::string(record_prefix) + folder.filename().string());
}

void write_head(const Checkout& checkout, const std::string& line) {
  sys::write_file(checkout.git_dir / "HEAD.next", line + "\n");
  fs::rename(checkout.git_dir / "HEAD.next", checkout.git_dir / "HEAD");
}

// Nobody else uses it, so its lock file can only be from a commit that was killed.
void delete_branch(Repository& repository, const Branch& branch) {
  std::error_code absent;
  for (const auto& file : {branch.ref() + ".lock", "logs/" + branch.ref()})
    fs::remove(repository.primary().git_dir / file, absent);
  remove_fixed_ref(repository, branch.ref());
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
  set_detached_head(repository, checkout, commit);
  restore_tracked_files(repository, checkout, tree_of(repository, commit));
  repository.git(checkout, {{"clean", "-ffdq"}});
}

void restore_tracked_files(Repository& repository, const Checkout& checkout, const ObjectId& tree) {
  repository.git(checkout, {.arguments = {"read-tree", "--reset", "-u", "--no-recurse-submodules",
                                          stored_tree(repository, tree).hex},
                            .settings = {"checkout.workers=0", "core.ignoreStat=false",
                                         "core.fsmonitor=false", "core.hooksPath=/dev/null"}});
}

void set_detached_head(Repository& repository, const Checkout& checkout, const ObjectId& commit) {
  const auto branch = find_head_branch(checkout);
  write_head(checkout, commit.hex);
  if (branch && branch->name.ends_with(temporary_ending)) delete_branch(repository, *branch);
}

void set_temporary_branch(Repository& repository, const Checkout& checkout, const Branch& name,
                          const ObjectId& commit) {
  const Branch branch{name.name + temporary_ending};
  delete_branch(repository, branch);
  if (!commit.empty()) add_fixed_ref(repository, branch.ref(), commit);
  write_head(checkout, "ref: " + branch.ref());
}

void remove_temporary_branch(Repository& repository, const Branch& name) {
  delete_branch(repository, {name.name + temporary_ending});
}

}  // namespace control_room::git
