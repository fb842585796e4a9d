"""Running and timing whole processes, and printing Markdown tables."""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

BINARY = sys.argv[1]
GIT = shutil.which("git") or "git"
TRUE = shutil.which("true") or "true"
Command = Sequence[str]
keys = (f"key-{n}" for n in itertools.count())


def run(*words: str) -> str:
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def ask(*words: str) -> Any:
    return json.loads(run(BINARY, *words, "--json"))


def elapsed(*commands: Command, status: int = 0, source: str = os.devnull) -> float:
    """Milliseconds for the commands, one after another."""
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    quiet.append((os.POSIX_SPAWN_OPEN, 0, source, os.O_RDONLY, 0))
    environment = dict(os.environ)
    start = time.perf_counter()
    for words in commands:
        _, ending = os.waitpid(os.posix_spawn(words[0], list(words), environment, file_actions=quiet), 0)
        if os.waitstatus_to_exitcode(ending) != status:
            raise RuntimeError(f"{words} ended with {os.waitstatus_to_exitcode(ending)}")
    return (time.perf_counter() - start) * 1000


def medians(rounds: int, *cases: Callable[[], float]) -> list[float]:
    """The cases alternate, so that a busy moment costs them all alike. The first round only warms up."""
    samples = [[timed() for timed in cases] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*samples[1:])]


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")


def row(name: str, ours: float, other: float) -> None:
    print(f"| {name} | {ours:.1f} ms | {other:.1f} ms | {ours / other:.2f} |", flush=True)


def peak_megabytes(*words: str) -> float:
    timer = shutil.which("gtime") or "/usr/bin/time"
    report = subprocess.run([timer, "-f", "%M", BINARY, *words], check=True, capture_output=True, text=True).stderr
    return int(report) / 1024


def cpu_percent(process: int, seconds: float) -> float:
    """The share of one core that an idle process uses. It reads Linux's own count, in nanoseconds."""
    def used() -> int:
        with open(f"/proc/{process}/schedstat") as counts:
            return int(counts.read().split()[0])
    before = used()
    time.sleep(seconds)
    return (used() - before) / 1e7 / seconds
