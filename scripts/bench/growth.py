"""The same job at ten times the size. A ratio above ten would be a cost that grows faster than its job."""

import os
import random
import statistics
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from projects import make_project, write_history
from timing import BINARY, GIT, ask, elapsed, heading, keys, row

Times = dict[str, float]


def land(change: Callable[[], None], what: str, move_base: bool = False) -> Times:
    samples = defaultdict(list)
    for _ in range(3):
        task = ask("add", "A task")["task"]["taskId"]
        os.chdir(ask("run", task, *(["--isolated"] if move_base else []))["task"]["workspacePath"])
        root = Path(ask("status")["projectRoot"])
        change()
        if move_base:
            (root / next(keys)).write_text("The base moves on")
            elapsed([GIT, "-C", str(root), "add", "--all"], [GIT, "-C", str(root), "commit", "-m", "Move on"])
        os.chdir(root)
        os.sync()
        for words in (["diff"], ["review"], ["approve", "-m", "Edit"])[2 if move_base else 0:]:
            samples[f"`{words[0]}` {what}"].append(elapsed([BINARY, *words, task]))
        if not move_base:
            change()
            os.sync()
            samples[f"plain `git add` and `commit` {what}"].append(
                elapsed([GIT, "add", "--all"], [GIT, "commit", "-m", "Edit"]))
    return {name: statistics.median(times) for name, times in samples.items()}


def changed_files(folder: Path, scale: int) -> Times:
    files = [file.relative_to(folder) for file in make_project(folder, 10_000)[:500 * scale]]

    def change() -> None:
        for file in files:
            file.write_text(f"{next(keys)}\n" * 60)
    return land(change, "of 500 changed files") | land(change, "of them onto a base that has moved", move_base=True)


def binary_file(folder: Path, scale: int) -> Times:
    make_project(folder, 20)

    def change() -> None:
        (folder / "video.bin").write_bytes(random.Random(next(keys)).randbytes(scale * 10**7))
    return land(change, "of a 10 MB binary file")


def deep_history(folder: Path, scale: int) -> Times:
    make_project(folder, 20, 10_000 * scale)

    def change() -> None:
        Path(next(keys)).write_text("New")
    return land(change, "onto a moved base with 10,000 commits", move_base=True)


def many_tasks(folder: Path, scale: int) -> Times:
    make_project(folder, 20)
    write_history(folder, 1000 * scale, 1000 * scale - 1, 10_000 * scale)
    ends = [f"T{1000 * scale - n}" for n in range(5)]
    cases = {"queue": [["queue"]] * 5, "settle": [["settle"]] * 5, "telemetry": [["telemetry"]] * 5,
             "move --first": [["move", task, "--first"] for task in ends]}
    return {f"`{name}` with 1,000 queued tasks": statistics.median(elapsed([BINARY, *words]) for words in commands)
            for name, commands in cases.items()}


def growth(scratch: Path) -> None:
    heading("Growth", "Ten times that", "That", "Ratio")
    for job in (changed_files, binary_file, deep_history, many_tasks):
        small, large = (job(scratch / f"{job.__name__}-{scale}", scale) for scale in (1, 10))
        for name in small:
            row(name, large[name], small[name])
