#include "control_room/project/file_kinds.hpp"

#include <algorithm>

#include "control_room/sys/text.hpp"

namespace control_room {

namespace {

bool is_one_of(std::string_view word, std::string_view words) {
  return !word.empty() && words.find(" " + std::string(word) + " ") != std::string_view::npos;
}

}  // namespace

bool looks_generated(const std::string& path) {
  constexpr std::string_view names =
      " node_modules __pycache__ .venv venv .tox .mypy_cache .pytest_cache .ruff_cache .cache .gradle "
      " .idea .husky .next .nuxt .svelte-kit .turbo .eslintcache .coverage .DS_Store .control-room "
      " _build build dist out target obj coverage htmlcov vendor Pods ";
  const auto parts = sys::split(path, '/');
  return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) {
    return is_one_of(part, names) ||
           is_one_of(fs::path(part).extension().string(), " .log .pid .tsbuildinfo .egg-info ");
  });
}

bool looks_like_source(const std::string& path) {
  return is_one_of(fs::path(path).extension().string(),
                   " .c .cc .cpp .cxx .h .hh .hpp .m .mm .cs .fs .go .rs .zig .java .kt .scala .clj "
                   " .swift .dart .py .rb .php .pl .lua .r .jl .ex .exs .erl .hs .ml .js .jsx .mjs .cjs "
                   " .ts .tsx .vue .svelte .css .scss .html .sh .sql .proto .graphql .tf ");
}

std::optional<std::vector<std::string>> list_small_folder(const git::Checkout& checkout,
                                                          const std::string& folder, std::size_t& budget) {
  if (looks_generated(folder) || sys::is_present(checkout.folder / folder / ".git"))
    return std::vector{folder};
  std::vector<std::string> found;
  std::error_code unreadable;
  for (const auto& item : fs::directory_iterator(checkout.folder / folder, unreadable)) {
    if (budget == 0) return std::nullopt;
    --budget;
    auto path = folder + item.path().filename().string();
    if (item.is_symlink(unreadable) || !item.is_directory(unreadable)) {
      found.push_back(std::move(path));
      continue;
    }
    const auto inner = list_small_folder(checkout, path + "/", budget);
    if (!inner) return std::nullopt;
    found.insert(found.end(), inner->begin(), inner->end());
  }
  return found;
}

}  // namespace control_room
