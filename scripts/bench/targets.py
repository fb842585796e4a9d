"""The paths that every task takes, each beside its floor or the same job in plain git."""

import itertools
import json
import os
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from projects import make_project, new_task, write_history
from timing import BINARY, GIT, TRUE, Command, ask, elapsed, heading, keys, medians, peak_megabytes, row, run

MODEL = [f"--{field}=text" for field in
         "current-state desired-outcome approach affected-areas invariants non-goals verification".split()]


def swap_first_two(order: list[str]) -> float:
    order[0], order[1] = order[1], order[0]
    return elapsed([BINARY, "request-move", "--task", order[0], "--position", "1", "--event-key", next(keys)],
                   [BINARY, "settle"])


def whole_task(file: Path) -> float:
    task = str(ask("status")["nextTaskId"])

    def request(name: str, *options: str) -> Command:
        return [BINARY, name, "--task", task, "--event-key", next(keys), *options]

    settle = [BINARY, "settle"]
    before = elapsed([BINARY, "register", "--thread-id", next(keys), "--name", "A task"], request("request-enqueue"),
                     settle, request("record-mental-model", *MODEL), settle)
    file.write_text(next(keys))
    after = elapsed(request("request-review"), settle,
                    request("request-approve", "--user-request-id", "u", "--commit-message", "Edit"), settle)
    assert ask("status", task)["task"]["state"] == "DONE"
    return before + after


def startup(scratch: Path) -> None:
    files = make_project(scratch / "startup", 1000)
    heading("1,000 files, 10 tasks", "control-room", "`true`", "Ratio")
    row("register to DONE, nine processes", *medians(20, lambda: whole_task(files[0]), lambda: elapsed([TRUE])))
    order = [new_task() for _ in range(10)]
    for task in order:
        ask("enqueue", task)
    del order[0]
    for name in ("status", "queue"):
        row(f"`{name}`", *medians(300, lambda: elapsed([BINARY, name, "--json"]), lambda: elapsed([TRUE])))
    row("`request-move` + `settle`", *medians(100, lambda: swap_first_two(order), lambda: elapsed([TRUE])))
    print(f"\n`status` peaks at {peak_megabytes('status'):.1f} MB.")


def approval_of(scratch: Path, file_count: int, rounds: int) -> None:
    files = make_project(scratch / f"approval-{file_count}", file_count)
    chooser = random.Random(file_count)
    root = Path.cwd()

    def edit(workspace: Path = root) -> None:
        for file in chooser.sample(files, 10):
            (workspace / file.relative_to(root)).write_text(f"{next(keys)}\n" * 60)

    def ours() -> float:
        task = new_task()
        ask("run", task)
        edit()
        return elapsed([BINARY, "approve", task, "-m", "Edit ten files"])

    def ours_reviewed() -> float:
        task = new_task()
        ask("run", task)
        edit()
        ask("model", task, *MODEL)
        ask("review", task, "-m", "Edit ten files")
        return elapsed([BINARY, "approve", task])

    def plain() -> float:
        run(GIT, "switch", "-c", "topic")
        edit()
        return elapsed([GIT, "add", "--all"], [GIT, "commit", "-m", "Edit ten files"], [GIT, "switch", "main"],
                       [GIT, "merge", "--ff-only", "topic"], [GIT, "branch", "-d", "topic"])

    def our_worktree() -> float:
        task = new_task()
        os.sync()
        return elapsed([BINARY, "run", task, "--isolated"])

    def plain_worktree() -> float:
        os.sync()
        return elapsed([GIT, "worktree", "add", f".control-room/plain/{next(keys)}"])

    def ours_apart() -> float:
        task = new_task()
        edit(Path(ask("run", task, "--isolated")["task"]["worktreePath"]))
        os.sync()
        return elapsed([BINARY, "approve", task, "-m", "Edit ten files"])

    def plain_apart() -> float:
        folder = ".control-room/plain/topic"
        run(GIT, "worktree", "add", folder)
        edit(root / folder)
        os.sync()
        return elapsed([GIT, "-C", folder, "add", "--all"], [GIT, "-C", folder, "commit", "-m", "Edit ten files"],
                       [GIT, "merge", "--ff-only", "topic"], [GIT, "worktree", "remove", folder],
                       [GIT, "branch", "-d", "topic"])

    row(f"approve 10 changed files of {file_count:,}", *medians(rounds, ours, plain))
    row("the same after a review", *medians(rounds, ours_reviewed, plain))
    row("the same from a worktree", *medians(rounds // 3, ours_apart, plain_apart))
    row(f"start an isolated task, {file_count:,} files", *medians(rounds // 3, our_worktree, plain_worktree))


def approval(scratch: Path) -> None:
    heading("Git work", "control-room", "Plain git", "Ratio")
    approval_of(scratch, 1000, 30)
    approval_of(scratch, 50_000, 9)


def untracked(scratch: Path) -> None:
    def start() -> float:
        task = new_task()
        seconds = elapsed([BINARY, "run", task])
        ask("cancel", task)
        return seconds

    layouts: dict[str, Callable[[int], str | None]] = {
        "no untracked file": lambda n: None,
        "100,000 untracked files among the tracked ones": lambda n: f"part0/module{n % 50}/{n}.dat",
        "100,000 in one untracked folder": lambda n: f"data/{n // 1000}/{n}.dat",
        "one of 200 MB": lambda n: None if n else "dump.bin"}
    heading("Starting a shared task beside", "control-room", "`git status`", "Ratio")
    for number, (name, layout) in enumerate(layouts.items()):
        make_project(scratch / f"untracked-{number}", 1000)
        for path in filter(None, map(layout, range(100_000))):
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_bytes(os.urandom(200_000_000 if path == "dump.bin" else 20))
        os.sync()
        row(name, *medians(9, start, lambda: elapsed([GIT, "status"])))


def hooks(scratch: Path) -> None:
    project = scratch / "hooks"
    files = make_project(project, 1000)
    task = str(ask("register", "--thread-id", "thread", "--name", "A task")["taskId"])
    ask("run", task)
    event, transcript = scratch / "event.json", scratch / "transcript.jsonl"

    def hook(folder: Path, name: str, **details: Any) -> float:
        turn = next(keys) if name == "UserPromptSubmit" else "turn"
        started = {"type": "task_started", "turn_id": turn, "turn_attribution": {"turn_trigger": "user"}}
        records = ({"type": "session_meta", "payload": {"id": "thread", "instructions": "x" * 22_000}},
                   {"type": "event_msg", "payload": started}, {"type": "filler", "payload": "x" * 18_000})
        transcript.write_text("".join(json.dumps(record) + "\n" for record in records))
        event.write_text(json.dumps({"hook_event_name": name, "session_id": "thread", "turn_id": turn,
                                     "cwd": str(folder), "transcript_path": str(transcript), **details}))
        return elapsed([BINARY, "hook"], source=str(event))

    patch = {"command": f"*** Begin Patch\n*** Update File: {files[0]}\n*** End Patch\n"}
    cases = {"no project": lambda: hook(scratch, "UserPromptSubmit", prompt="Hello"),
             "a prompt": lambda: hook(project, "UserPromptSubmit", prompt="Hello"),
             "a patch": lambda: hook(project, "PreToolUse", tool_name="apply_patch", tool_input=patch)}
    heading("Hook", "control-room", "`true`", "Ratio")
    for name, timed in cases.items():
        row(name, *medians(100, timed, lambda: elapsed([TRUE])))


def knowledge(scratch: Path) -> None:
    project = scratch / "knowledge"
    files = make_project(project, 1000)
    (project / "specs").mkdir()
    for n in range(500):
        (project / "specs" / f"{n}.md").write_text(f"# Feature {n}\n")
    run(GIT, "add", "--all")
    run(GIT, "commit", "-m", "Specify")
    for n in range(20):
        task = str(ask("add", "--from-doc", f"specs/{n}.md")["task"]["taskId"])
        ask("remember", "--kind", "requirement", f"Requirement {n}")
        ask("run", task)
        files[n].write_text("done")
        ask("approve", task, "-m", "Implement it")
    worktrees = []
    for n in range(8):
        task = new_task()
        worktrees.append(Path(ask("run", task, "--isolated")["task"]["worktreePath"]))
        for file in files[100 * n:100 * n + 10] + (files[-1:] if n < 2 else []):
            (worktrees[-1] / file.relative_to(project)).write_text(task)
    time.sleep(1.1)
    statuses = [[GIT, "-C", str(worktree), "status"] for worktree in worktrees]
    heading("1,000 files", "control-room", "Floor", "Ratio")
    row("`context`, against `true`", *medians(100, lambda: elapsed([BINARY, "context", task]), lambda: elapsed([TRUE])))
    row("`overlaps` of 8 tasks with one conflict, against a `git status` of each",
        *medians(20, lambda: elapsed([BINARY, "overlaps"]), lambda: elapsed(*statuses)))
    row("`docs` on 500 documents, against a `git status`",
        *medians(20, lambda: elapsed([BINARY, "docs"]), lambda: elapsed([GIT, "status"])))


def scale(scratch: Path) -> None:
    large, small = scratch / "large", scratch / "small"
    for folder, sizes in ((large, (10_000, 2000, 100_000)), (small, (10, 2, 100))):
        make_project(folder, 20)
        write_history(folder, *sizes)
    os.sync()

    def compare(name: str, rounds: int, words: Callable[[Path], Command], status: int = 0) -> None:
        def timed(folder: Path) -> Callable[[], float]:
            return lambda: elapsed([BINARY, *words(folder), "--project-root", str(folder)], status=status)
        row(name, *medians(rounds, timed(large), timed(small)))

    turns = {folder: itertools.cycle(("T3", "T2")) for folder in (large, small)}
    heading("History", "10,000 tasks", "10 tasks", "Ratio")
    compare("`status`", 200, lambda _: ["status", "--json"])
    compare("a settlement with nothing to do (`activate-next`)", 200, lambda _: ["activate-next"])
    compare("the same, printing its queue (`settle`)", 30, lambda _: ["settle"])
    compare("a move that swaps two tasks", 50, lambda folder: ["move", next(turns[folder]), "--first"])
    compare("refusing a cycle through the whole chain", 20,
            lambda folder: ["depend", "T1", "--on", "T2001" if folder == large else "T3"], status=1)
    os.chdir(large)
    ask("settle")
    ask("request-move", "--task", next(turns[large]), "--position", "1", "--event-key", next(keys))
    print(f"\nThat move returns {len(ask('settle')['titleUpdates'])} titles. With 10,000 tasks, `status` peaks at "
          f"{peak_megabytes('status'):.1f} MB and `queue` at {peak_megabytes('queue'):.1f} MB.")
