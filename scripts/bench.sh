#!/usr/bin/env bash
# Times whole processes against their floors. All of it takes about seven minutes.
# Usage: scripts/bench.sh [startup] [hooks] [knowledge] [approval] [untracked] [scale] [commands] [growth] [runner] [board] [train]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages python3:python time:gnu-time
[[ " ${*:-board} " != *" board "* ]] || install_browser
build_program
exec python3 "$root/scripts/bench" "$root/build/release/control-room" "$@"
