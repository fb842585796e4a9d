// Putting the skill and its allow rule under CODEX_HOME. A manifest of what we wrote, with each file's hash,
// is how we tell our files from anyone else's and from the user's edits to ours.
#include "control_room/installation/installation.hpp"

#include <set>

#include "control_room/git/trees.hpp"
#include "control_room/installation/hook_settings.hpp"
#include "control_room/project/embedded.hpp"
#include "control_room/sys/error.hpp"
#include "control_room/sys/format.hpp"
#include "control_room/sys/identifiers.hpp"
#include "control_room/sys/json_fields.hpp"

namespace control_room {
namespace {

constexpr std::string_view skill_folder = "skills/control-room/";
constexpr const char* rules_file = "rules/control-room.rules";
constexpr const char* manifest_file = "skills/control-room/.installed.json";

// By path from CODEX_HOME.
using Files = std::map<std::string, std::string>;

// Deepest first, as they must be removed.
using Folders = std::set<std::string, std::greater<>>;

struct Manifest {
  Files hashes;
  Folders folders;                          // those that we had to create
  std::optional<std::string> hooks_before;  // the user's hooks.json, byte for byte, if they had one
};

void list_fields(JsonFields& fields, Manifest& manifest) {
  fields.added("files", manifest.hashes);
  fields.added("folders", manifest.folders);
  fields.nullable("hooksBefore", manifest.hooks_before);
}

Manifest load_manifest(const fs::path& home) {
  const auto stored = parse_json_or_discard(sys::find_file_text(home / manifest_file).value_or(""));
  return stored.is_object() ? stored.get<Manifest>() : Manifest();
}

// Empty if the PATH leads to another binary or to none.
fs::path find_self_on_path() {
  const auto found = sys::find_program("control-room");
  return found && fs::equivalent(*found, sys::own_executable()) ? *found : fs::path();
}

std::string write_rules(const std::vector<std::string_view>& allowed) {
  std::string subcommands;
  for (const auto name : allowed) subcommands += sys::format("        \"{}\",\n", name);
  return sys::format(
      "# Written by `control-room install`. Commands that are not listed here make Codex ask you first.\n"
      "prefix_rule(\n    pattern = [\"control-room\", [\n{}    ]],\n    decision = \"allow\",\n"
      "    justification = \"ControlRoom keeps its state outside the sandbox.\",\n)\n"
      "# Without this, any file named control-room would match.\n",
      subcommands);
}

// Each file, as far as it is the same wherever the binary is.
Files plan_common_parts(const std::vector<std::string_view>& allowed) {
  Files files{{rules_file, write_rules(allowed)}};
  for (const auto& file : embedded_files()) {
    if (file.path != "AGENTS.block.md" && !file.path.starts_with("completions/"))
      files[std::string(skill_folder).append(file.path)] = file.text;
  }
  return files;
}

// The same, with the endings that say where the binary is.
Files plan_files(const std::vector<std::string_view>& allowed) {
  auto files = plan_common_parts(allowed);
  std::set<std::string> paths{sys::own_executable().string(), find_self_on_path().string()};
  paths.erase("");
  files[rules_file] += sys::format("host_executable(name = \"control-room\", paths = {})\n", to_text(paths));
  if (find_self_on_path().empty())
    files[std::string(skill_folder) + "SKILL.md"] +=
        "\nHere, write `control-room` as `" + sys::own_executable().string() + "`.\n";
  return files;
}

bool is_as_installed(const fs::path& home, const Manifest& manifest, const std::string& name) {
  const auto text = sys::find_file_text(home / name);
  return text && manifest.hashes.contains(name) && manifest.hashes.at(name) == sys::sha256_hex(*text);
}

// If the user has not touched the file since, they get back the very bytes that they had.
bool unregister_hooks(const Manifest& manifest) {
  const auto text = sys::find_file_text(hooks_file());
  if (!text || without_our_hooks(*text) == text) return false;
  const auto rest = without_our_hooks(*text);
  if (rest != without_our_hooks(with_our_hooks(manifest.hooks_before))) {
    sys::replace_file(hooks_file(), rest);
  } else if (manifest.hooks_before) {
    sys::replace_file(hooks_file(), *manifest.hooks_before);
  } else {
    fs::remove(hooks_file());
  }
  return true;
}

void require_no_foreign_files(const fs::path& home, const Manifest& manifest, const Files& files) {
  const auto refusal = [](const fs::path& path) {
    return Error(ErrorCode::NotOurs, path.string() + " exists, and `control-room install` did not write it.",
                 "If it belongs to the Node ControlRoom, move it out of " + path.parent_path().string() +
                     " and install again; your projects carry over.");
  };
  const auto skill = (home / skill_folder).parent_path();
  if (sys::type_of(skill) == fs::file_type::symlink) throw refusal(skill);
  for (const auto& [name, text] : files) {
    if (manifest.hashes.contains(name) || !sys::is_present(home / name) ||
        sys::find_file_text(home / name) == text)
      continue;
    throw refusal(name.starts_with(skill_folder) ? skill : home / name);
  }
}

}  // namespace

Installation install(const std::vector<std::string_view>& allowed) {
  const auto home = codex_home();
  const auto old = load_manifest(home);
  const auto files = plan_files(allowed);
  require_no_foreign_files(home, old, files);
  const auto hooks = sys::find_file_text(hooks_file());
  const auto wanted_hooks = with_our_hooks(hooks);
  sys::create_private_folders(home);

  Manifest manifest{.folders = old.folders,
                    .hooks_before = hooks && without_our_hooks(*hooks) != hooks ? old.hooks_before : hooks};
  std::vector<std::string> written;
  std::vector<std::string> notes;
  for (const auto& [name, text] : files) {
    manifest.hashes[name] = sys::sha256_hex(text);
    if (sys::find_file_text(home / name) == text) continue;
    if (sys::is_present(home / name) && !is_as_installed(home, old, name)) {
      const auto copy = home / (name + ".edited-" + sys::random_hex(3));
      fs::rename(home / name, copy);
      notes.push_back("Your edited copy is kept as " + copy.string() + ".");
    }
    for (const auto& folder : git::folders_above(name)) {
      if (fs::create_directory(home / folder)) manifest.folders.insert(folder);
    }
    sys::replace_file(home / name, text);
    written.push_back((home / name).string());
  }
  for (const auto& [name, hash] : old.hashes) {
    if (!files.contains(name) && is_as_installed(home, old, name)) fs::remove(home / name);
  }
  sys::replace_file(home / manifest_file, to_text(manifest) + "\n");
  // It holds a copy of the user's hooks, whose commands may hold secrets.
  fs::permissions(home / manifest_file, fs::perms::owner_read | fs::perms::owner_write);
  if (hooks != wanted_hooks) {
    fs::create_directories(hooks_file().parent_path());
    sys::replace_file(hooks_file(), wanted_hooks);
    written.push_back(hooks_file().string());
    notes.emplace_back(how_to_trust_hooks);
  }

  if (find_self_on_path().empty())
    notes.push_back("This binary is not on the PATH, so the skill calls it as " +
                    sys::own_executable().string() + ".");
  return {(home / skill_folder).parent_path(), home / rules_file, written, notes};
}

Installation uninstall() {
  const auto home = codex_home();
  const auto manifest = load_manifest(home);
  std::vector<std::string> removed;
  std::vector<std::string> notes;
  if (unregister_hooks(manifest)) removed.push_back(hooks_file().string());
  for (const auto& [name, hash] : manifest.hashes) {
    if (is_as_installed(home, manifest, name)) {
      fs::remove(home / name);
      removed.push_back((home / name).string());
    } else if (sys::is_present(home / name)) {
      notes.push_back((home / name).string() + " has been edited, so it is left in place.");
    }
  }
  if (!manifest.hashes.empty()) fs::remove(home / manifest_file);
  for (const auto& folder : manifest.folders) {
    if (fs::is_directory(home / folder) && fs::is_empty(home / folder)) fs::remove(home / folder);
  }
  return {.files = removed, .notes = notes};
}

Finding diagnose_installation(const std::vector<std::string_view>& allowed) {
  constexpr const char* check = "installation";
  const auto home = codex_home();
  const auto manifest = load_manifest(home);
  if (manifest.hashes.empty()) {
    return {check, Health::Note, "The skill is not installed, so ControlRoom works only from a terminal.",
            "Run `control-room install`."};
  }
  // The endings name the binary as the installing shell's PATH found it, which need not be this shell's.
  for (const auto& [name, text] : plan_common_parts(allowed)) {
    const auto installed = sys::find_file_text(home / name).value_or("");
    if (installed.starts_with(text) &&
        (name != rules_file || installed.find(to_text(sys::own_executable().string())) != std::string::npos))
      continue;
    return {check, Health::Fault,
            (home / name).string() + " is missing, edited, or from another control-room binary.",
            "Run `control-room install`."};
  }
  return {check, Health::Ok, "The skill and its rule are current in " + home.string() + "."};
}

}  // namespace control_room
