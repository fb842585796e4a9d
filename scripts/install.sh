#!/usr/bin/env bash
# Builds ControlRoom, installs the program under a prefix, and adds its skill to Codex.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

prefix="$HOME/.local"
case "$#:${1:-}" in
  0:) ;;
  1:--prefix=?*) prefix=${1#--prefix=} ;;
  2:--prefix) prefix=$2 ;;
  *)
    echo "Usage: scripts/install.sh [--prefix DIR]    (by default, ~/.local)" >&2
    exit 2
    ;;
esac

build_program
cmake --install "$root/build/release" --prefix "$prefix" --strip >/dev/null
echo "Installed $prefix/bin/control-room."
"$prefix/bin/control-room" install
[ "$(command -v control-room)" -ef "$prefix/bin/control-room" ] || echo "Add $prefix/bin to your PATH to use it in a terminal."
