#include "control_room/project/project_files.hpp"

#include <unistd.h>

#include "control_room/domain/project_text.hpp"
#include "control_room/project/embedded.hpp"

namespace control_room {
namespace {

constexpr const char* ignore_file = ".gitignore";

fs::path named_path(const fs::path& root, ProjectFile file) {
  if (file == ProjectFile::Ignore) return root / ignore_file;
  // Codex reads the override in place of AGENTS.md, even an empty one.
  // Creating one would hide the user's text.
  return fs::exists(root / "AGENTS.override.md") ? root / "AGENTS.override.md" : root / "AGENTS.md";
}

fs::path require_safe_target(const fs::path& root, ProjectFile file) {
  auto path = named_path(root, file);
  if (sys::type_of(path) == fs::file_type::symlink) {
    std::error_code dangling;
    path = fs::canonical(path, dangling);
    const auto checkout = dangling ? std::nullopt : git::find_enclosing_checkout(path.parent_path());
    const bool working_file =
        checkout && checkout->folder == root && !sys::is_within(path, checkout->git_dir);
    // Git does not follow a .gitignore that is a link.
    if (!working_file || file == ProjectFile::Ignore) {
      throw Error(ErrorCode::UnsafeFile,
                  file == ProjectFile::Ignore
                      ? "It is a symbolic link, which Git does not follow."
                      : "It is a symbolic link that leads to no working file of this repository.",
                  "Make it an ordinary file, then run `control-room init` again.");
    }
  }
  if (sys::is_present(path) && sys::type_of(path) != fs::file_type::regular) {
    throw Error(ErrorCode::UnsafeFile, "It is not an ordinary file.",
                "Move it away, then run `control-room init` again.");
  }
  return path;
}

std::string edited(std::string_view text, ProjectFile file) {
  return file == ProjectFile::Ignore ? with_ignore_line(text)
                                     : with_routing_block(text, embedded_text("AGENTS.block.md"));
}

bool differ_only_by_init(std::string_view before, std::string_view after, ProjectFile file) {
  try {
    // Editing both sides lets a block from another version count as ours too.
    return edited(before, file) == edited(after, file);
  } catch (const Error&) {
    return false;  // `init` would have refused this text, so it did not write it
  }
}

FileState visit(const fs::path& root, ProjectFile file, bool update) {
  FileState state{named_path(root, file)};
  try {
    const auto target = require_safe_target(root, file);
    const auto text = sys::find_file_text(target);
    const auto wanted = edited(text.value_or(""), file);
    state.up_to_date = text == wanted;
    if (!update || state.up_to_date) return state;
    // Renaming over a read-only file would succeed, against its owner's wish.
    if (text && access(target.c_str(), W_OK) != 0) throw Error::from_errno("write", target.string());
    sys::replace_file(target, wanted);
  } catch (const std::exception& failure) {
    const auto cause = Error::from(failure);
    state.failure =
        Error(cause.code(), "Cannot update " + state.path.string() + ". " + cause.what(), cause.hint());
  }
  return state;
}

}  // namespace

FileState inspect_project_file(const fs::path& root, ProjectFile file) { return visit(root, file, false); }

FileState update_project_file(const fs::path& root, ProjectFile file) { return visit(root, file, true); }

InitEdits::InitEdits(const fs::path& root) : root_(root) {
  std::error_code dangling;
  instructions_ =
      fs::canonical(named_path(root, ProjectFile::Instructions), dangling).lexically_relative(root).string();
}

bool InitEdits::explain(git::Repository& repository, const git::Change& change) const {
  if ((change.path != instructions_ && change.path != ignore_file) || !change.after.is_blob()) return false;
  const auto file = change.path == ignore_file ? ProjectFile::Ignore : ProjectFile::Instructions;
  const auto before = change.before.is_blob() ? git::read_blob(repository, change.before.id) : "";
  return differ_only_by_init(before, git::read_blob(repository, change.after.id), file);
}

std::vector<std::string> InitEdits::list_new_files() const {
  std::vector<std::string> paths;
  for (const auto& [path, file] :
       {std::pair{instructions_, ProjectFile::Instructions}, {ignore_file, ProjectFile::Ignore}}) {
    if (sys::type_of(root_ / path) == fs::file_type::regular &&
        differ_only_by_init("", sys::find_file_text(root_ / path).value_or(""), file))
      paths.push_back(path);
  }
  return paths;
}

}  // namespace control_room
