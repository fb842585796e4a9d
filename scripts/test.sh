#!/usr/bin/env bash
# Builds and runs every test. Usage: scripts/test.sh [release|debug|sanitize] [ctest options...]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

preset=release
case "${1:-}" in release | debug | sanitize) preset=$1 && shift ;; esac

install_packages "${build_packages[@]}" "${test_packages[@]}" catch2:catch2 \
  bash-completion:bash-completion@2 zsh: fish:fish man-db: python3-jsonschema:jsonschema

# Without Codex its tests are skipped, visibly; in CI they fail instead.
install_codex() {
  mkdir -p "$root/build/codex"
  cp "$root/tests/codex/package.json" "$root/build/codex"
  install_node_packages "$root/build/codex"
}
install_codex || echo "Codex could not be installed." >&2

# The same goes for the board's tests, without a browser.
install_browser || echo "Chromium or Playwright could not be installed." >&2

configure "$preset" -DBUILD_TESTING=ON
cd "$root"
cmake --build --preset "$preset"
ctest --preset "$preset" --parallel "$test_jobs" "$@"
