#!/usr/bin/env bash
# Builds ControlRoom, then takes three tasks to the base branch of a scratch repository. It needs no Codex.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
build_program

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PATH="$root/build/release:$PATH" HOME="$scratch" CODEX_HOME="$scratch/codex" XDG_CONFIG_HOME="$scratch"
unset CODEX_THREAD_ID
git config --global user.name "Demo"
git config --global user.email "demo@example.invalid"
git init --quiet --initial-branch=main "$scratch/shop"
cd "$scratch/shop"
echo "A shop." >README.md
git add README.md
git commit --quiet -m "Open the shop"

say() { printf '\n# %s\n' "$1"; }
show() {
  printf '\n$ %s\n' "$1"
  eval "$1"
}

show "control-room init"
say "Three tasks. The second must wait for the first; the third gets a worktree and starts at once."
show "control-room add 'Audit log'; control-room add 'Audit page'; control-room add 'Opening hours'"
show "control-room enqueue T1"
show "control-room depend T2 --on T1; control-room enqueue T2"
show "control-room run T3 --isolated"
show "control-room queue"

say "Both running tasks do their work. Nothing is committed yet."
show "echo 'log(change)' >audit.py"
show "echo 'Open from nine.' >>\"\$(control-room path T3)/README.md\""
show "control-room diff T3"
show "control-room review T1 -m 'Record every permission change'"

say "Each approval makes one commit. Landing T0001 frees the checkout, so T0002 starts by itself."
show "control-room approve T3 -m 'State the opening hours'"
show "control-room approve T1"
show "echo 'render(log)' >audit_page.py"
show "control-room approve T2 -m 'Show the audit log to admins'"
show "control-room queue --all"
show "git --no-pager log --oneline --graph --all"
