"""A night and its morning, with shell agents. CONTROL_ROOM_EARLIER names an older binary to compare with."""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from projects import make_project
from timing import BINARY, GIT, cpu_percent, elapsed, heading, keys, run

EARLIER = os.environ.get("CONTROL_ROOM_EARLIER")
OWN_FILE = 'echo $CONTROL_ROOM_TASK >$CONTROL_ROOM_TASK.txt; echo "Subject: Add $CONTROL_ROOM_TASK.txt"'
# It settles a conflict by keeping both sides.
CHANGELOG = ("grep -v '^[<=>]' CHANGES >CHANGES.new; mv CHANGES.new CHANGES; "
             f"grep -q $CONTROL_ROOM_TASK CHANGES || echo $CONTROL_ROOM_TASK >>CHANGES; {OWN_FILE}")


class Shop:
    """A small project, driven by one binary or the other."""

    def __init__(self, binary: str, scratch: Path, agent: str) -> None:
        self.binary = binary
        self.has_train = "--ahead" in run(binary, "help", "work")
        folder = scratch / next(keys)
        self.runs = folder.with_suffix(".runs")
        self.runs.touch()
        run(GIT, "init", "--initial-branch=main", str(folder))
        os.chdir(folder)
        Path("CHANGES").write_text("Changes\n")
        self.ask("init")
        run(GIT, "add", "--all")
        run(GIT, "commit", "-m", "Begin")
        self.ask("config", "set", "agent.quick", agent)

    def ask(self, *words: str) -> Any:
        return json.loads(subprocess.run([self.binary, *words, "--json"], capture_output=True, text=True).stdout)

    def set_check(self, seconds: int) -> None:
        self.ask("config", "set", "check.test", f"echo >>{self.runs}; sleep {seconds}")

    def check_runs(self) -> int:
        return len(self.runs.read_text())

    def queue_ten(self, chain_length: int) -> None:
        for number in range(1, 11):
            self.ask("add", f"Task {number}", "--agent", "quick", "--goal", "A goal")
            if 1 < number <= chain_length:
                self.ask("depend", str(number), "--on", str(number - 1))
            self.ask("enqueue", str(number))

    def work(self) -> None:
        run(self.binary, "work", "--until-idle", "--jobs=3", *["--ahead"] * self.has_train)

    def reviews(self) -> list[str]:
        return [need["task"]["taskId"] for need in self.ask("inbox")["inbox"] if need["need"] == "review"]

    def land_all(self) -> tuple[int, int]:
        """Returns how many commands that took, and how many of them met a conflict."""
        commands = conflicts = 0
        while reviews := self.reviews():
            commands += 1
            reply = self.ask("approve", "--all", "--yes") if self.has_train else self.ask("approve", reviews[0])
            if "error" in reply:
                self.ask("resume", reviews[0])
                commands, conflicts = commands + 1, conflicts + 1
            if self.ask("status")["stateCounts"]["DONE"] < 10:
                self.work()
        if self.ask("status")["stateCounts"]["DONE"] != 10:
            raise RuntimeError("Not every task landed.")
        return commands, conflicts


def night(binary: str, scratch: Path) -> dict[str, str]:
    shop = Shop(binary, scratch, CHANGELOG)
    shop.set_check(2)
    shop.queue_ten(5)
    shop.work()
    in_review, runs, start = len(shop.reviews()), shop.check_runs(), time.perf_counter()
    commands, conflicts = shop.land_all()
    morning = (f"{time.perf_counter() - start:.1f} s; commands {commands}, check runs {shop.check_runs() - runs}, "
               f"conflicts {conflicts}")

    calm = Shop(binary, scratch, OWN_FILE)
    calm.set_check(0)
    calm.queue_ten(5)
    calm.work()
    calm.land_all()
    return {"Tasks in review after one night": f"{in_review} of 10", "Landing them all": morning,
            "Check runs over a night and its morning, with no changelog": str(calm.check_runs())}


def approvals(binary: str, scratch: Path, in_one_command: bool) -> str:
    shop = Shop(binary, scratch, OWN_FILE)
    if in_one_command and not shop.has_train:
        return "-"
    shop.queue_ten(0)
    shop.work()
    shop.set_check(3)
    if shop.has_train:
        shop.ask("config", "set", "check.jobs", "5")
    named = [shop.reviews()] if in_one_command else [[task] for task in shop.reviews()]
    start = time.perf_counter()
    processes = [subprocess.Popen([binary, "approve", *tasks], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                 for tasks in named]
    if any([process.wait() for process in processes]):
        raise RuntimeError("An approval failed.")
    return f"{time.perf_counter() - start:.1f} s"


def long_train(scratch: Path) -> None:
    """The worktrees are sparse, or a hundred of them would hold five million files."""
    make_project(scratch / "long-train", 50_000)
    Path("shared.txt").write_text("".join(f"line {number}\n" for number in range(1000)))
    run(GIT, "add", "shared.txt")
    run(GIT, "commit", "-m", "Share a file")
    run(GIT, "sparse-checkout", "set", "part0/module0")
    heading("A train of 100 tasks, 50,000 files", "")
    tasks = [json.loads(run(BINARY, "add", "A task", "--json"))["task"]["taskId"] for _ in range(100)]
    for task in tasks:
        run(BINARY, "run", task, "--isolated")
    for name, edits_shared_file in (("each with a file of its own", False), ("all editing one file too", True)):
        for number, task in enumerate(tasks):
            worktree = Path(".control-room/worktrees") / task
            (worktree / "part0/module0" / f"{task}.txt").write_text(task)
            if edits_shared_file:
                shared = worktree / "shared.txt"
                shared.write_text(shared.read_text().replace(f"line {number * 10}\n", f"{task}\n"))
            run(BINARY, "review", task, "-m", "Add a file")
        rebuild = statistics.median(elapsed([BINARY, "inbox"]) for _ in range(5))
        print(f"| `inbox`, which rebuilds it, {name} | {rebuild:.0f} ms |", flush=True)
    if os.path.exists("/proc/self/schedstat"):
        with subprocess.Popen([BINARY, "work", "--ahead"], stdout=subprocess.DEVNULL) as idle:
            time.sleep(3)
            print(f"| an idle runner, of one core | {cpu_percent(idle.pid, 5):.2f}% |", flush=True)
            idle.terminate()
    print(f"| `approve --all` | {elapsed([BINARY, 'approve', '--all', '--yes']):.0f} ms |", flush=True)


def train(scratch: Path) -> None:
    binaries = {"Now": BINARY} | ({"Earlier": EARLIER} if EARLIER else {})
    columns = [night(binary, scratch) | {
        "Ten approvals at once, none checked yet: in ten processes": approvals(binary, scratch, False),
        "the same in one command": approvals(binary, scratch, True)} for binary in binaries.values()]
    heading("A night and its morning", *binaries)
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column[name] for column in columns)} |", flush=True)
    long_train(scratch)
