#!/usr/bin/env bash
# Makes project.tar.gz. Usage: make.sh BINARY, where BINARY is built from commit 5713f40.
set -euo pipefail
binary=$(realpath "$1") archive=$(realpath "$(dirname "$0")")/project.tar.gz
mkdir /tmp/format2 && cd /tmp/format2
trap 'rm -rf /tmp/format2' EXIT
export HOME=$PWD CODEX_HOME=$PWD/codex USER=ada GIT_CONFIG_NOSYSTEM=1
printf '[user]\nname = Ada\nemail = ada@example.invalid\n' >.gitconfig

cr() { "$binary" "$@" >/dev/null; }
# work TASK FILE starts the next task in a worktree, and writes that file there.
work() { cr add "Task $1" && cr run "$1" --isolated && echo work >"$("$binary" path "$1")/$2"; }
agent_work() { cr add "Task $1" --agent sh --goal Work && cr enqueue "$1" && cr work --until-idle; }

git init -q --template= --initial-branch=main repo && cd repo
echo one >a.txt && echo two >b.txt && echo .env >.gitignore
cr init && git add --all && git commit -qm Begin
# shellcheck disable=SC2016  # the agent expands it
cr config set agent.sh 'echo work >$CONTROL_ROOM_TASK.txt; echo "Subject: Do as asked"'
cr config set check.jobs true

work T1 done.txt && cr approve T1 -m 'Land first'
work T2 paused.txt && cr approve T2 --pause -m 'Land a part'
work T3 canceled.txt && cr cancel T3
work T4 a.txt
work T5 reviewed.txt && cr review T5 -m 'Land as reviewed'
agent_work T6
work T7 killed.txt
work T8 waiting.txt
echo base >a.txt && git commit -qam 'Move the base'
cr approve T4 -m 'Conflict' 2>/dev/null || true
echo mine | tee .env notes.txt >b.txt
cr add 'Task T9' && cr run T9 && echo work >shared.txt
cr add 'Task T10' && cr enqueue T10
cr add 'Task T11'
agent_work T12

# shellcheck disable=SC2016  # the check expands it
cr config set check.crash 'kill -9 $PPID'
cr approve T7 -m 'Land after a kill' || true
cr config unset check.crash
cr request-approve T8 -m 'Land when settled' --event-key last --user-request-id last && cr process

cd .. && tar --owner=0 --group=0 --numeric-owner -czf "$archive" repo codex
