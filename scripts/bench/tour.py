"""Every command, hook event and API route, in a small project and a large one.

A tour takes tasks through their whole life, timing each step under the name of its command.
"""

import json
import os
import statistics
from collections import defaultdict
from pathlib import Path

from projects import make_project, write_history
from services import Board
from timing import BINARY, GIT, TRUE, ask, elapsed, heading, keys, run

# These wait on another program, or never end; the runner's part and the API's rows time what is ours of them.
NOT_TOURED = {"serve", "work", "telegram", "import", "permit"}
MODEL = [f"--{field}=text" for field in
         "current-state desired-outcome approach affected-areas invariants non-goals verification".split()]
DECISION = ["--decision=d", "--rationale=r", "--confidence=low", "--impact=low", "--evidence=e", "--status=active"]
ROUTES = ["projects", "status", "commands", "queue?all&finished=50", "inbox", "overlaps", "events",
          "events?kind=LANDED", "telemetry/summary", "docs", "schedules", "tasks/:id", "tasks/:id/events",
          "tasks/:id/diff", "tasks/:id/output"]


class Tour:
    def __init__(self, folder: Path, files: list[Path], board: Board) -> None:
        self.folder, self.files, self.board = folder, files, board
        self.samples: dict[str, list[float]] = defaultdict(list)

    def step(self, *words: str, label: str = "", status: int = 0) -> None:
        self.samples[f"`{label or words[0]}`"].append(elapsed([BINARY, *words], status=status))

    def request(self, name: str, task: str, *options: str, then: str = "process") -> None:
        self.step(name, "--task", task, "--event-key", next(keys), *options)
        self.step(then)

    def edit(self, workspace: Path) -> None:
        for file in self.files[::len(self.files) // 10]:
            (workspace / file.relative_to(self.folder)).write_text(f"{next(keys)}\n" * 60)

    def add(self, *words: str) -> str:
        task = str(ask("status")["nextTaskId"])
        self.step(*words)
        return task

    def arrange(self, task: str) -> None:
        self.step("card", task, "--goal", "A goal")
        self.step("depend", task, "--on", "T1")
        self.step("enqueue", task)
        self.step("move", task, "--first")
        self.step("block", task, "--reason", "A reason")
        self.step("resume", task)
        self.step("plan", task)
        self.step("depend", task, "--remove", "T1")

    def look(self, task: str) -> None:
        for name in ("status", "queue", "inbox", "log", "telemetry", "projects", "titles", "overlaps", "docs", "clean",
                     "doctor", "help", "version"):
            self.step(name, "--json")
        for name in ("diff", "path", "brief", "context", "review-packet"):
            self.step(name, task)
        self.step("completion", "bash")
        self.step("complete", "--before=approve", "--word=T", label="complete (a Tab)")
        for route in ROUTES:
            self.samples[f"GET `/api/{route}`"].append(self.board.time("GET", route.replace(":id", task)))
        self.samples["POST `/api/commands/card`"].append(
            self.board.time("POST", "commands/card", {"task": task, "goal": next(keys)}))
        self.samples["a change reaches `/api/stream`"].append(
            self.board.time_change([BINARY, "card", task, "--goal", next(keys)]))

    def work(self, task: str) -> None:
        self.step("run", task)
        self.step("model", task, *MODEL)
        self.step("decide", task, *DECISION)
        self.step("ask", task)
        self.step("answered", task)
        self.edit(self.folder)
        self.step("review", task)
        self.look(task)
        self.step("rework", task)
        self.step("sync", task)
        self.step("resolve", task, "nothing", label="resolve (refused)", status=1)
        self.step("config", "set", "check.quick", "true")
        self.step("check", task)
        self.step("config", "unset", "check.quick")
        self.step("approve", task, "-m", "Edit ten files")
        self.step("undo", task)
        self.step("approve", task, label="approve (from a worktree, which it deletes)")
        self.step("reopen", task)
        self.step("cancel", task)

    def work_isolated(self) -> None:
        task = self.add("add", "Apart")
        self.step("run", task, "--isolated", label="run --isolated")
        self.edit(self.folder / ".control-room/worktrees" / task)
        self.step("approve", task, "-m", "Edit ten files", label="approve (from a worktree, which it deletes)")
        self.request("request-approve", task, "--user-request-id", "u", "-m", "Again")

    def speak_protocol(self) -> None:
        thread = next(keys)
        task = self.add("register", "--thread-id", thread, "--name", "A task")
        user = ("--user-request-id", "u")
        self.request("request-dependency-add", task, "--depends-on", "T1")
        self.request("request-enqueue", task)
        self.request("request-move", task, "--position", "1")
        self.request("request-block", task, "--reason", "A reason")
        self.request("request-planning", task)
        self.request("request-dependency-remove", task, "--depends-on", "T1", then="settle")
        self.request("request-run-isolated-now", task)
        self.request("request-planning", task)
        self.request("request-run-now", task)
        self.step("activate-next", label="activate-next (starting a task)")
        self.request("record-mental-model", task, *MODEL)
        self.request("record-decision", task, *DECISION)
        self.request("request-user-input", task)
        self.request("request-user-response", task)
        self.send_hooks(thread)
        self.request("request-review", task, then="settle")
        self.request("request-rework", task)
        self.edit(self.folder)
        self.request("request-approve-and-pause", task, *user, "-m", "Edit ten files")
        self.step("commit-approved", "--task", task)
        self.step("recover-commit", "--task", task)
        self.step("resume", task)
        self.request("request-exclude", task, *user, "--reason", "A reason")
        self.request("request-cancel", task, *user)
        self.step("exclude", "--thread-id", next(keys), "--reason", "A reason")

    def send_hooks(self, thread: str) -> None:
        event = self.folder.parent / "event.json"
        for name in ("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop", "Interrupt", "SessionEnd"):
            event.write_text(json.dumps({"hook_event_name": name, "session_id": thread, "turn_id": "turn",
                                         "cwd": str(self.folder), "source": "compact", "prompt": "Hello"}))
            self.samples[f"hook {name}"].append(elapsed([BINARY, "hook"], source=str(event)))

    def keep_house(self) -> None:
        os.environ["CODEX_THREAD_ID"] = next(keys)
        self.step("join", "A task")
        self.step("leave")
        del os.environ["CODEX_THREAD_ID"]
        self.step("remember", "--kind", "lesson", "A lesson")
        self.step("forget", ask("remember")["facts"][0]["id"])
        self.step("schedule", "add", "Nightly", "--every", "hourly", "--goal", "A goal")
        self.step("config", "set", "notify", "true")
        self.step("notify")
        self.step("config", "unset", "notify")
        for name in ("init", "install-routing", "install", "uninstall"):
            self.step(name)

    def go_round(self) -> None:
        self.samples["`true`, the floor"].append(elapsed([TRUE]))
        self.samples["`git status`, the floor for reading files"].append(elapsed([GIT, "status"]))
        task = self.add("add", "A task")
        self.arrange(task)
        self.work(task)
        self.speak_protocol()
        self.keep_house()
        self.work_isolated()
        os.sync()


def measure(folder: Path, rounds: int, file_count: int, commit_count: int, *history: int) -> dict[str, float]:
    files = make_project(folder, file_count, commit_count)
    write_history(folder, *history)
    with Board() as board:
        tour = Tour(folder, files, board)
        for _ in range(rounds):
            tour.go_round()
    run(GIT, "fsck", "--connectivity-only")
    return {name: statistics.median(samples) for name, samples in tour.samples.items()}


def everything(scratch: Path) -> None:
    small = measure(scratch / "tour-small", 11, 1000, 10, 10, 2, 100)
    large = measure(scratch / "tour-large", 3, 50_000, 50_000, 10_000, 2000, 100_000)
    toured = {name.strip("`").split()[0] for name in small}
    missing = {command["name"] for command in ask("help", "--all")["commands"]} - toured - NOT_TOURED
    if missing:
        raise SystemExit(f"The tour leaves out {', '.join(sorted(missing))}.")

    # Those that cost next to nothing at both sizes share a row.
    quick = [name for name in small if max(small[name], large[name]) < 10 and "floor" not in name]
    heading("Every command", "Small", "Large")
    for name in sorted(small, key=lambda name: ("floor" not in name, -large[name])):
        if name not in quick:
            print(f"| {name} | {small[name]:.1f} ms | {large[name]:.1f} ms |")
    slowest = max(small[name] for name in quick)
    print(f"\nUnder 10 ms at both sizes, and at most {slowest:.1f} ms when small: {', '.join(quick)}.",
          flush=True)
