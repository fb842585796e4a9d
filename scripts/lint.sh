#!/usr/bin/env bash
# Checks formatting, then runs the linters and the type checker. Any warning is an error.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages "${build_packages[@]}" catch2:catch2 clang-format:clang-format clang-tidy:llvm \
  shellcheck:shellcheck flake8:flake8 mypy:mypy
cd "$root"
install_node_packages "$root"
cmake --preset release -DBUILD_TESTING=ON >/dev/null

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }
files '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
files '*.sh' '*.bash' .ci/run | xargs -0 shellcheck --external-sources
files '*.py' | xargs -0 flake8 --max-line-length 120
files 'scripts/*.py' | xargs -0 mypy --strict --cache-dir build/mypy
files '*.js' | xargs -0 node_modules/.bin/eslint --max-warnings 0
node_modules/.bin/tsc
# A service worker has other globals than a page, and one project cannot have both.
node_modules/.bin/tsc --ignoreConfig --allowJs --checkJs --noEmit --strict --lib es2023,webworker src/board/page/worker.js
files '*.cpp' | xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy -p build/release --quiet 2>&1 |
  { grep --line-buffered -v 'warnings generated' || true; }
echo "Lint is clean."
