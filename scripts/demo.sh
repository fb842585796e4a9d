#!/usr/bin/env bash
# Builds ControlRoom, then lands three tasks by hand and a night's work by agents in a scratch repository. It needs no Codex.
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
say "In the evening: a check, an agent that is a shell script, and three tasks. Each adds a line to one changelog."
cat >"$scratch/agent" <<'AGENT'
name=$(control-room status --json | sed 's/.*"semanticName":"\([^"]*\)".*/\1/')
grep -v '^[<=>]' CHANGES >CHANGES.new # settles a conflict by keeping both sides
mv CHANGES.new CHANGES
grep -qx "$name" CHANGES || echo "$name" >>CHANGES
echo "Subject: Offer $name"
AGENT
show "echo Changes >CHANGES; git add CHANGES; git commit --quiet -m 'Start a changelog'"
show "control-room config set check.test 'sleep 1'"
show "control-room config set agent.script 'sh ~/agent'"
show "for name in baskets checkout vouchers; do control-room add \$name --agent script --goal \"Offer \$name\"; done"
show "control-room depend T5 --on T4; control-room enqueue T4 T5 T6"

say "The night. T0005 starts on top of T0004, and T0006 goes back to its agent when it conflicts with them."
show "control-room work --ahead --until-idle | grep -v '^ '"

say "The morning. Everything has been checked in the order in which it lands, so there is nothing to wait for."
show "control-room inbox"
show "control-room approve --all --yes"

say "A change of mind."
show "control-room undo T6"
show "control-room queue --all"
show "git --no-pager log --oneline --graph main"
