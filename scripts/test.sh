#!/usr/bin/env bash
# Builds and runs every test. Usage: scripts/test.sh [release|debug|sanitize] [ctest options...]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

preset=release
case "${1:-}" in release | debug | sanitize) preset=$1 && shift ;; esac

install_packages "${build_packages[@]}" catch2:catch2 git-lfs:git-lfs openssh-client: util-linux:
build "$preset" -DBUILD_TESTING=ON -DCONTROL_ROOM_WARNINGS_AS_ERRORS="${CI:-OFF}"
cd "$root"
ctest --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"
