#include "control_room/project/location.hpp"

#include "control_room/sys/error.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/process.hpp"

namespace control_room {
namespace {

constexpr const char* worktrees = ".control-room/worktrees";

fs::path root_memo(const git::Checkout& primary) { return git::own_folder(primary) / "project-root"; }

// One of our worktrees belongs to the checkout above it, whatever its .git file has been made to say.
std::optional<git::Checkout> find_owner(const git::Checkout& checkout) {
  const auto above = checkout.folder.parent_path().parent_path().parent_path();
  return checkout.folder.parent_path() == above / worktrees ? git::find_checkout_at(above) : std::nullopt;
}

}  // namespace

fs::path Location::database() const { return database_in(state_folder(state_root, primary.folder)); }

fs::path database_in(const fs::path& state_folder) { return state_folder / "state.sqlite"; }

fs::path state_root_or_default(const fs::path& given) {
  return given.empty() ? codex_home() / "control-room/projects" : fs::absolute(given);
}

fs::path codex_home() {
  if (const auto home = sys::find_variable("CODEX_HOME")) return fs::absolute(*home);
  if (const auto home = sys::find_variable("HOME")) return fs::path(*home) / ".codex";
  throw Error(ErrorCode::NoHome, "Neither CODEX_HOME nor HOME is set.",
              "Set one of them, or pass --state-root.");
}

Location locate(const fs::path& folder, const fs::path& state_root) {
  std::error_code missing;
  const auto real = fs::canonical(folder, missing);
  if (missing) {
    throw Error(ErrorCode::NotARepository,
                folder == "." ? "The current folder no longer exists."
                              : "There is no folder " + folder.string() + ".",
                "Change to the project's folder, or name it with --project-root.");
  }
  const auto checkout = git::find_enclosing_checkout(real);
  if (!checkout) {
    throw Error(ErrorCode::NotARepository, real.string() + " is not in a Git repository.",
                "Change to the project's folder, name it with --project-root, or run `git init`.");
  }
  const auto owner = find_owner(*checkout);
  const auto primary = owner ? owner : git::find_primary_checkout(*checkout);
  if (!primary) {
    throw Error(ErrorCode::UnsupportedRepository,
                checkout->folder.string() + " is a worktree with no primary checkout.",
                "Use ControlRoom in an ordinary clone.");
  }

  Location location{*primary, state_root_or_default(state_root), real};
  location.in_foreign_worktree = !owner && checkout->folder != primary->folder;
  if (const auto ours = primary->folder / worktrees; sys::is_within(real, ours)) {
    location.worktree_task = TaskId::parse(real.lexically_relative(ours).begin()->string());
  }
  return location;
}

fs::path state_folder(const fs::path& state_root, const fs::path& project_root) {
  constexpr std::size_t key_digits = 24;
  return state_root / sys::sha256_hex(project_root.string()).substr(0, key_digits);
}

fs::path worktree_folder(const fs::path& project_root, TaskId task) {
  return project_root / worktrees / task.text();
}

void remember_root(const git::Checkout& primary) {
  if (sys::find_file_text(root_memo(primary)) == primary.folder.string()) return;
  fs::create_directories(git::own_folder(primary));
  sys::replace_file(root_memo(primary), primary.folder.string());
}

std::optional<fs::path> find_former_root(const Location& location) {
  const auto former = sys::find_file_text(root_memo(location.primary));
  if (!former || *former == location.primary.folder.string() ||
      !fs::exists(state_folder(location.state_root, *former))) {
    return std::nullopt;
  }
  const auto original = git::find_checkout_at(*former);
  const bool copied =
      original && original->git_dir != location.primary.git_dir && fs::exists(root_memo(*original));
  return copied ? std::nullopt : former;
}

}  // namespace control_room
