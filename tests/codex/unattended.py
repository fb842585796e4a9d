"""What the tests of `work` share: tasks for the built-in agent, runners, and a look at what is left running."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

from case import Case
from lab import wait_until
from scripted_model import add_file, say, shell

OUTSIDE_SANDBOX = {"sandbox_permissions": "require_escalated", "justification": "It needs more room"}


def write_and_report(name):
    yield add_file(f"{name}.txt")
    yield say(f"Wrote {name}.\nSubject: Add {name}.txt")


def endless_command(**options):
    return shell("sleep 600; touch outlived", yield_time_ms=30000, **options)


class UnattendedCase(Case):
    def setUp(self):
        super().setUp()
        self.runner_output = self.lab.root / "work.log"
        self.addCleanup(self.kill_leftovers)

    def add(self, name, *turns, after=()):
        """Enqueues a task whose agent plays one of `turns` each time. Returns its ID, and each turn's first call."""
        goal, scripts, requests = f"Produce {name} unattended.", iter(turns or [None]), []

        def play(request):
            requests.append(request)
            script = next(scripts)
            yield from script(request) if script else ()
            yield from write_and_report(name)

        self.lab.model.on(goal, play)
        task_id = self.lab.control_room("add", name, "--goal", goal, "--agent", "codex")["task"]["taskId"]
        for other in after:
            self.lab.control_room("depend", task_id, "--on", other)
        self.lab.control_room("enqueue", task_id)
        return task_id, requests

    def start_runner(self, *options):
        with self.runner_output.open("a") as output:
            runner = subprocess.Popen(["control-room", "work", *options], cwd=self.lab.repo, env=self.lab.env,
                                      stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        self.addCleanup(runner.wait)
        self.addCleanup(runner.terminate)
        return runner

    def work_until_idle(self):
        self.lab.run("control-room", "work", "--until-idle")
        self.lab.raise_model_failures()

    def worktree(self, task_id):
        return self.lab.repo / ".control-room/worktrees" / task_id

    def output_of(self, task_id):
        return self.lab.run("control-room", "log", task_id, "--output")

    def wait_for_need(self, task_id, kind):
        def find():
            self.lab.raise_model_failures()
            inbox = self.lab.control_room("inbox")["inbox"]
            return next((need for need in inbox if need["task"]["taskId"] == task_id), None)

        need = wait_until(f"{task_id} to need the user", find)
        self.assertEqual(need["need"], kind, f"{need['text']}\n{self.output_of(task_id)}")
        return need

    def permit(self, task_id, *options):
        request = self.wait_for_need(task_id, "permission")["request"]
        self.lab.control_room("permit", task_id, "--request", request["requestId"], *options)
        return request

    def agent_processes(self):
        """The names, by ID, of the processes that are or were in one of this lab's worktrees."""
        found = {}
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (entry / "cwd").readlink().is_relative_to(self.worktree("")):
                    found[int(entry.name)] = (entry / "comm").read_text().strip()
        return found

    def wait_for_endless_commands(self, count=1):
        wait_until("the endless command", lambda: list(self.agent_processes().values()).count("sleep") == count)
        self.assertIn("codex", self.agent_processes().values())

    def assert_agents_end(self):
        with contextlib.suppress(AssertionError):
            wait_until("the agents to end", lambda: not self.agent_processes())
        self.assertEqual(self.agent_processes(), {})

    def kill_leftovers(self):
        for process in self.agent_processes():
            with contextlib.suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
