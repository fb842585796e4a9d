#include "control_room/git/worktrees.hpp"

#include <tuple>

#include "control_room/git/refs.hpp"
#include "control_room/sys/fault.hpp"
#include "control_room/sys/trash.hpp"
#include "libgit2.hpp"

namespace control_room::git {
namespace {

std::string record_name(const fs::path& folder) { return "control-room-" + folder.filename().string(); }

void prune_records(Repository& repository, const fs::path& folder) {
  const auto& primary = repository.primary();
  const auto ours = primary.git_dir / "worktrees" / record_name(folder);
  bool ours_is_elsewhere = false;  // after `git worktree move`
  for (const auto& recorded : list_worktrees(primary)) {
    if (recorded.folder != fs::weakly_canonical(folder)) {
      ours_is_elsewhere =
          ours_is_elsewhere || (recorded.git_dir == ours && find_worktree(primary, recorded.folder));
      continue;
    }
    WorktreeHandle worktree;
    if (git_worktree_lookup(Out(worktree), repository.handle(), recorded.git_dir.filename().c_str()) != 0)
      continue;
    git_worktree_prune_options options = GIT_WORKTREE_PRUNE_OPTIONS_INIT;
    options.flags =
        GIT_WORKTREE_PRUNE_VALID | GIT_WORKTREE_PRUNE_LOCKED;  // a killed `git worktree add` leaves it locked
    check(git_worktree_prune(worktree.get(), &options), "prune the worktree " + folder.string());
  }
  // libgit2 cannot look up a record that a crash left half made or half pruned.
  if (!ours_is_elsewhere) fs::remove_all(ours);
}

// In Git's own form. libgit2's absolute commondir and final slash would not survive a move, nor Git's repair.
void write_links(const Checkout& worktree) {
  sys::write_file(worktree.git_dir / "commondir", "../..\n");
  sys::write_file(worktree.git_dir / "gitdir", (worktree.folder / ".git").string() + "\n");
  sys::write_file(worktree.folder / ".git", "gitdir: " + worktree.git_dir.string() + "\n");
}

void link_worktree(Repository& repository, const fs::path& folder, const Branch& branch) {
  prune_records(repository, folder);
  if (sys::is_present(folder)) {
    if (std::distance(fs::directory_iterator(folder), {}) == 1) fs::remove(folder / ".git");
    fs::remove(folder);
  }
  fs::create_directories(folder.parent_path());

  RefHandle ref;
  check(git_reference_lookup(Out(ref), repository.handle(), branch.ref().c_str()), "read " + branch.ref());
  git_worktree_add_options options = GIT_WORKTREE_ADD_OPTIONS_INIT;
  options.ref = ref.get();
  // `git` writes the files, so libgit2's checkout is given a path that no tree can hold.
  std::string nothing = ".git";
  char* paths = nothing.data();
  options.checkout_options.paths = {&paths, 1};
  options.checkout_options.checkout_strategy =
      GIT_CHECKOUT_NONE | GIT_CHECKOUT_DISABLE_PATHSPEC_MATCH | GIT_CHECKOUT_DONT_WRITE_INDEX;
  WorktreeHandle worktree;
  check(git_worktree_add(Out(worktree), repository.handle(), record_name(folder).c_str(), folder.c_str(),
                         &options),
        "add the worktree " + folder.string());
  sys::fault_point("worktree linked");
}

}  // namespace

void inherit_settings(Repository& repository, const Checkout& worktree) {
  for (const char* name : {"info/sparse-checkout", "config.worktree"}) {
    const auto text = sys::find_file_text(repository.primary().git_dir / name);
    if (!text) continue;
    fs::create_directories((worktree.git_dir / name).parent_path());
    sys::write_file(worktree.git_dir / name, *text);
  }
  const auto settings = worktree.git_dir / "config.worktree";
  if (!sys::is_present(settings)) return;
  // It exits with 5 if the setting is not there.
  std::ignore = repository.try_git(repository.primary(),
                                   {{"config", "--file", settings.string(), "--unset-all", "core.worktree"}});
}

Checkout add_worktree(Repository& repository, const fs::path& folder, const Branch& branch) {
  const auto& primary = repository.primary();
  // libgit2 refuses a branch that is checked out, so that case starts on a stand-in.
  const Branch stand_in{branch.name + "-moving"};
  const bool checked_out = find_head_branch(primary) == branch;
  if (!find_worktree(primary, folder)) {
    if (checked_out) set_ref(repository, stand_in.ref(), find_ref(repository, branch.ref()));
    link_worktree(repository, folder, checked_out ? stand_in : branch);
  }
  auto worktree = find_worktree(primary, folder).value();
  if (sys::is_present(worktree.git_dir / "index")) return worktree;

  write_links(worktree);
  set_head(repository, worktree, branch);
  if (checked_out) set_ref(repository, stand_in.ref(), {});
  inherit_settings(repository, worktree);
  const auto index = repository.scratch_file();
  repository.git(worktree, {.arguments = {"read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD"},
                            .index = index,
                            .settings = {"checkout.workers=0"}});
  sys::fault_point("worktree filled");
  fs::rename(index, worktree.git_dir / "index");
  return worktree;
}

void remove_worktree(Repository& repository, const fs::path& folder) {
  repository.flush();
  const fs::path doomed = folder.string() + ".removing";
  if (sys::is_present(folder)) {
    fs::remove_all(doomed);
    fs::rename(folder, doomed);
  }
  sys::fault_point("worktree set aside");
  prune_records(repository, folder);
  if (sys::is_present(doomed)) sys::discard_folder(doomed, trash_folder(repository.primary()));
  sys::fault_point("worktree removed");
}

void repair_worktree(Repository& repository, const fs::path& folder, const Branch& branch) {
  const auto& primary = repository.primary();
  Checkout worktree{folder, primary.git_dir / "worktrees" / record_name(folder)};
  const auto ending = "/" + folder.lexically_relative(primary.folder).string();
  for (const auto& recorded : list_worktrees(primary)) {
    if (recorded.folder.string().ends_with(ending)) worktree.git_dir = recorded.git_dir;
  }
  fs::create_directories(worktree.git_dir);
  if (!sys::is_present(worktree.git_dir / "HEAD"))
    sys::write_file(worktree.git_dir / "HEAD", "ref: " + branch.ref() + "\n");
  write_links(worktree);
  if (sys::is_present(worktree.git_dir / "index")) return;

  inherit_settings(repository, worktree);
  const auto index = repository.scratch_file();
  repository.git(worktree, {{"read-tree", "HEAD"}, "", index});
  // Otherwise the files that a sparse checkout leaves out would count as
  // deleted. It fails if this is not one.
  std::ignore = repository.try_git(worktree, {{"sparse-checkout", "reapply"}, "", index});
  fs::rename(index, worktree.git_dir / "index");
}

}  // namespace control_room::git
