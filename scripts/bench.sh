#!/usr/bin/env bash
# Times whole processes against their floors. Usage: scripts/bench.sh [startup] [approval] [scale] [hooks] [knowledge]
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages python3:python time:gnu-time
build_program
exec python3 "$root/scripts/bench.py" "$root/build/release/control-room" "$@"
