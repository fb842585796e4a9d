# Shared by the other scripts: installs what is missing, and builds.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Each package is named as DEBIAN:HOMEBREW. An empty side means that the system has it already.
build_packages=(
  g++: make: cmake:cmake ninja-build:ninja ccache:ccache pkg-config:pkgconf git:git
  libgit2-dev:libgit2 libsqlite3-dev:sqlite libsodium-dev:libsodium libutf8proc-dev:utf8proc
  libcli11-dev:cli11 nlohmann-json3-dev:nlohmann-json libfmt-dev:fmt libspdlog-dev:spdlog libboost-dev:boost
)

# shellcheck disable=SC2034  # the test scripts use it
test_packages=(git-lfs:git-lfs openssh-client: util-linux: python3:python   curl: procps:)

# Tests spend much of their time waiting for a child process or a timeout.
# shellcheck disable=SC2034
test_jobs=$(($(getconf _NPROCESSORS_ONLN) * 3 / 2))

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
  local package missing=()
  if command -v apt-get >/dev/null; then
    for package in "$@"; do
      package=${package%:*}
      dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  elif command -v brew >/dev/null; then
    for package in "$@"; do
      package=${package#*:}
      [ -z "$package" ] || brew list "$package" >/dev/null 2>&1 || missing+=("$package")
    done
    [ ${#missing[@]} -eq 0 ] || brew install "${missing[@]}"
    export PKG_CONFIG_PATH="${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}${HOMEBREW_PREFIX:-/opt/homebrew}/opt/sqlite/lib/pkgconfig"
  else
    echo "Neither apt nor Homebrew is here. Make sure that you have the equivalents of: ${*%:*}" >&2
  fi
}

install_node_packages() {
  command -v npm >/dev/null || install_packages npm:node
  (cd "$1" && npm install --silent --no-audit --no-fund --no-package-lock --prefer-offline)
}

install_browser() {
  command -v chromium >/dev/null || install_packages chromium: fonts-dejavu-core:
  install_node_packages "$root"
}

# configure PRESET [CMake options...]
configure() {
  install_packages "${build_packages[@]}"
  (cd "$root" && cmake --preset "$@" --log-level=WARNING >/dev/null)
}

# Only the program and its man page, which need no test framework. The tests use the same build.
build_program() {
  echo "Building control-room; the first time takes a minute or two." >&2
  configure release
  local build=(cmake --build "$root/build/release" --target man-page)
  # A terminal gets Ninja's one line of progress.
  if [ -t 2 ]; then "${build[@]}" >&2; else "${build[@]}" >/dev/null || "${build[@]}"; fi
}
