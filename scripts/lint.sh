#!/usr/bin/env bash
# Checks formatting, then runs the linters and the type checker. Any warning is an error.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}" catch2:catch2 clang-format:clang-format clang-tidy:llvm \
  shellcheck:shellcheck flake8:flake8 mypy:mypy
cd "$root"
install_node_packages "$root"
configure release -DBUILD_TESTING=ON

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }
files '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
files '*.sh' '*.bash' .ci/run | xargs -0 shellcheck --external-sources
files '*.py' | xargs -0 flake8 --max-line-length 120
files 'scripts/*.py' | xargs -0 mypy --strict --cache-dir build/mypy
files '*.js' | xargs -0 node_modules/.bin/eslint --max-warnings 0
node_modules/.bin/tsc
# A service worker has other globals than a page, and one project cannot have both.
node_modules/.bin/tsc --ignoreConfig --allowJs --checkJs --noEmit --strict --lib es2023,webworker src/board/page/worker.js

# clang-tidy reads each layer as the one unit that the build compiles, the largest first. Its analyzer looks
# into the files that a unit includes only if the unit is called UnifiedSource.
list_units() {
  local unit
  sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' build/release/compile_commands.json | sort -u |
    while read -r unit; do
      [[ $unit != *.cxx ]] || { cp "$unit" "${unit%/*}/UnifiedSource.cxx" && unit=${unit%/*}/UnifiedSource.cxx; }
      printf '%s %s\n' "$(grep -c '\.cpp"' "$unit")" "$unit"
    done | sort -rn | cut -d ' ' -f 2-
}
tidy() {
  local config=.clang-tidy
  [[ $1 != "$PWD"/build/release/tests/* && $1 != "$PWD"/tests/* ]] || config=tests/.clang-tidy
  clang-tidy -p build/release --quiet --config-file="$config" "$1"
}
export -f tidy
# shellcheck disable=SC2016
list_units | tr '\n' '\0' | xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" bash -c 'tidy "$0"' 2>&1 |
  { grep --line-buffered -v 'warnings generated' || true; }
echo "Lint is clean."
