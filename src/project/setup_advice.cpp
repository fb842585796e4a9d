#include "control_room/project/setup_advice.hpp"

#include <array>
#include <set>

#include "control_room/project/file_kinds.hpp"
#include "control_room/sys/text.hpp"

namespace control_room {

namespace {

struct Installer {
  std::string_view language;  // only the first that fits is used for each
  const char* sign;
  const char* command;
};

constexpr std::array<Installer, 17> installers{{
    {"js", "pnpm-lock.yaml", "pnpm install --frozen-lockfile"},
    {"js", ".yarnrc.yml", "yarn install --immutable"},
    {"js", "yarn.lock", "yarn install --frozen-lockfile"},
    {"js", "bun.lock", "bun install --frozen-lockfile"},
    {"js", "bun.lockb", "bun install --frozen-lockfile"},
    {"js", "package-lock.json", "npm ci"},
    {"js", "npm-shrinkwrap.json", "npm ci"},
    {"python", "uv.lock", "uv sync --frozen"},
    {"python", "poetry.lock", "poetry install"},
    {"python", "Pipfile.lock", "pipenv sync --dev"},
    {"ruby", "Gemfile.lock", "bundle install"},
    {"php", "composer.lock", "composer install"},
    {"elixir", "mix.lock", "mix deps.get"},
    {"dart", "pubspec.lock", "dart pub get"},
    {"rust", "Cargo.lock", "cargo fetch --locked"},
    {"go", "go.sum", "go mod download"},
    {"git", ".gitmodules", "git submodule update --init --recursive"},
}};

std::vector<std::string> list_commands(const fs::path& folder) {
  std::set<std::string_view> languages;
  std::vector<std::string> commands;
  for (const auto& [language, sign, command] : installers) {
    if (std::error_code unreadable;
        fs::is_regular_file(folder / sign, unreadable) && languages.insert(language).second)
      commands.insert(language == "git" ? commands.begin() : commands.end(), command);
  }
  return commands;
}

// For a project that keeps its parts in folders such as frontend and backend.
std::vector<std::string> list_commands_below(const fs::path& root) {
  std::vector<std::string> commands;
  for (const auto& folder : std::set<fs::path>(fs::directory_iterator(root), {})) {
    const auto name = folder.filename().string();
    if (name.starts_with('.') || sys::type_of(folder) != fs::file_type::directory || looks_generated(name) ||
        git::find_checkout_at(folder))
      continue;
    if (const auto inner = list_commands(folder); !inner.empty())
      commands.push_back("(cd " + sys::shell_word("./" + name) + " && " + sys::join(inner, " && ") + ")");
  }
  return commands;
}

}  // namespace

std::string advise_setup(Project& project) {
  if (project.load_settings().contains("setup")) return "";
  auto commands = list_commands(project.root());
  if (commands.empty()) commands = list_commands_below(project.root());
  if (commands.empty()) return "";
  return "Checks and worktrees start with no dependencies installed. To install them, run `control-room "
         "config set setup " +
         sys::shell_word(sys::join(commands, " && ")) + "`.";
}

}  // namespace control_room
