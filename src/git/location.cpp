#include "control_room/git/location.hpp"

#include <utility>

namespace control_room::git {
namespace {

// The rest of the file's first line, if that starts with `prefix`.
std::optional<std::string> find_value(const fs::path& file, std::string_view prefix) {
  const auto text = sys::find_file_text(file);
  if (!text || !text->starts_with(prefix)) return std::nullopt;
  auto value = text->substr(prefix.size());
  value.erase(value.find_last_not_of("\r\n") + 1);
  return value.empty() ? std::nullopt : std::optional(value);
}

std::optional<fs::path> find_pointer(const fs::path& file, std::string_view prefix = "") {
  const auto value = find_value(file, prefix);
  if (!value) return std::nullopt;
  const auto target = fs::weakly_canonical(file.parent_path() / *value);
  return target.has_filename() ? target : target.parent_path();
}

}  // namespace

std::optional<Checkout> find_checkout_at(const fs::path& folder) {
  const auto dot_git = folder / ".git";
  const auto type = fs::status(dot_git).type();
  if (type != fs::file_type::directory && type != fs::file_type::regular) return std::nullopt;
  const auto git_dir =
      type == fs::file_type::directory ? fs::canonical(dot_git) : find_pointer(dot_git, "gitdir: ");
  if (!git_dir || !sys::is_present(*git_dir / "HEAD")) return std::nullopt;
  return Checkout{folder, *git_dir};
}

std::optional<Checkout> find_enclosing_checkout(const fs::path& folder) {
  for (auto candidate = folder;; candidate = candidate.parent_path()) {
    if (auto checkout = find_checkout_at(candidate)) return checkout;
    if (!candidate.has_relative_path()) return std::nullopt;
  }
}

std::optional<Checkout> find_primary_checkout(const Checkout& checkout) {
  const auto common = find_pointer(checkout.git_dir / "commondir");
  if (!common) return checkout;
  return common->filename() == ".git" ? find_checkout_at(common->parent_path()) : std::nullopt;
}

std::vector<Checkout> list_worktrees(const Checkout& primary) {
  std::vector<Checkout> worktrees;
  if (!fs::is_directory(primary.git_dir / "worktrees")) return worktrees;
  for (const auto& record : fs::directory_iterator(primary.git_dir / "worktrees")) {
    if (const auto dot_git = find_pointer(record.path() / "gitdir")) {
      worktrees.push_back({dot_git->parent_path(), record.path()});
    }
  }
  return worktrees;
}

std::optional<Checkout> find_worktree(const Checkout& primary, const fs::path& folder) {
  auto checkout = find_checkout_at(folder);
  const bool linked = checkout && checkout->git_dir.parent_path() == primary.git_dir / "worktrees" &&
                      find_pointer(checkout->git_dir / "commondir") == primary.git_dir &&
                      find_pointer(checkout->git_dir / "gitdir") == fs::weakly_canonical(folder / ".git");
  return linked ? checkout : std::nullopt;
}

std::vector<Checkout> list_checkouts_of(const Checkout& primary, const Branch& branch) {
  auto checkouts = list_worktrees(primary);
  std::erase_if(checkouts,
                [&](const Checkout& worktree) { return !find_worktree(primary, worktree.folder); });
  checkouts.push_back(primary);
  std::erase_if(checkouts, [&](const Checkout& checkout) {
    return find_head_branch(checkout) != branch &&
           find_value(checkout.git_dir / "rebase-merge/head-name", "") != branch.ref() &&
           find_value(checkout.git_dir / "rebase-apply/head-name", "") != branch.ref();
  });
  return checkouts;
}

std::optional<Branch> find_head_branch(const Checkout& checkout) {
  const auto name = find_value(checkout.git_dir / "HEAD", "ref: refs/heads/");
  return name ? std::optional(Branch{*name}) : std::nullopt;
}

std::optional<std::string> find_operation_in_progress(const Checkout& checkout) {
  for (const auto& [file, operation] : {std::pair{"rebase-merge", "rebase"},
                                        {"rebase-apply/applying", "am"},
                                        {"rebase-apply", "rebase"},
                                        {"MERGE_HEAD", "merge"},
                                        {"CHERRY_PICK_HEAD", "cherry-pick"},
                                        {"REVERT_HEAD", "revert"},
                                        {"sequencer", "cherry-pick"}}) {
    if (sys::is_present(checkout.git_dir / file)) return operation;
  }
  if (!find_head_branch(checkout) && sys::is_present(checkout.git_dir / "BISECT_LOG")) return "bisect";
  return std::nullopt;
}

fs::path own_folder(const Checkout& primary) { return primary.git_dir / "control-room"; }

}  // namespace control_room::git
