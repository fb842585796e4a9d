"""The two programs that go on: the board's server, and the runner."""

import http.client
import json
import os
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from projects import make_project
from timing import BINARY, Command, ask, cpu_percent, elapsed, heading, run

SOURCE = Path(__file__).resolve().parents[2]


class Board:
    def __enter__(self) -> "Board":
        self.server = subprocess.Popen([BINARY, "serve", "--port", "0", "--json"], stdout=subprocess.PIPE)
        assert self.server.stdout
        address = json.loads(self.server.stdout.readline())
        self.host = address["url"].split("/")[2]
        self.headers = {"Authorization": f"Bearer {address['token']}", "Content-Type": "application/json"}
        return self

    def __exit__(self, *failure: object) -> None:
        self.server.terminate()
        self.server.wait()

    def send(self, method: str, route: str, body: Any = None) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection(self.host)
        connection.request(method, f"/api/{route}", body and json.dumps(body), self.headers)
        response = connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{route} gave {response.read()!r}")
        return response

    def time(self, method: str, route: str, body: Any = None) -> float:
        start = time.perf_counter()
        self.send(method, route, body).read()
        return (time.perf_counter() - start) * 1000

    def time_change(self, command: Command) -> float:
        """The worst case: the change begins just after the server has looked."""
        with self.send("GET", "stream") as stream:
            for _ in range(3):
                stream.readline()
            start = time.perf_counter()
            elapsed(command)
            stream.readline()
            return (time.perf_counter() - start) * 1000


def runner(scratch: Path) -> None:
    """With twenty files, so that making the worktree, which the gap includes, costs little."""
    make_project(scratch / "runner", 20)
    times = scratch / "times"
    ask("config", "set", "agent.quick", f"touch {times}/$CONTROL_ROOM_TASK")
    times.mkdir()
    for _ in range(41):
        ask("enqueue", ask("add", "A task", "--goal", "A goal", "--agent", "quick")["task"]["taskId"])
    run(BINARY, "work", "--until-idle")
    starts = sorted(file.stat().st_mtime for file in times.iterdir())
    gaps = [1000 * (later - earlier) for earlier, later in zip(starts, starts[1:])]

    heading("The runner", "")
    print(f"| from one agent to the next, with a review and a new worktree | {statistics.median(gaps):.0f} ms |")
    if os.path.exists("/proc/self/schedstat"):
        with subprocess.Popen([BINARY, "work"], stdout=subprocess.DEVNULL) as idle:
            time.sleep(0.5)
            print(f"| idle, of one core | {cpu_percent(idle.pid, 5):.2f}% |", flush=True)
            idle.terminate()


def board(_scratch: Path) -> None:
    """The page's figures come from a browser, which its own tests know how to drive."""
    print(flush=True)
    subprocess.run(["node", str(SOURCE / "tests/board/measure.js"), BINARY, "1000", "10000"],
                   check=True)
