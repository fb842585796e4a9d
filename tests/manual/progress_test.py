"""A slow command says what it is doing on a terminal, and keeps quiet in a pipe."""

import json
import os
import subprocess

from case import Case
from terminal import PATIENCE

STILL = r"Still (.+) \(\d+ s\)\.\.\.\n"


class ProgressTest(Case):
    def hold_approval(self):
        """Makes a task whose commit hook says that it has begun, and then waits to be let go."""
        self.set_up_project()
        self.write("a.txt", folder=self.start("Slow")[1])
        for name in ("begun", "go"):
            os.mkfifo(self.home / name)
        self.write(".git/hooks/pre-commit", "#!/bin/sh\necho > ~/begun\nread -r line < ~/go\n").chmod(0o755)

    def wait_for_hook(self):
        self.execute("cat", self.home / "begun")

    def release_hook(self):
        self.execute("sh", "-c", "echo > ~/go")

    def test_a_terminal_hears_what_is_slow_and_stdout_stays_clean(self):
        self.hold_approval()
        terminal = self.open_terminal("sh", "-c", "control-room approve T1 -m 'Add a file' --json > ~/reply")
        self.wait_for_hook()
        terminal.read_until(STILL.replace(".+", "landing T0001"))
        self.release_hook()
        self.assertEqual(terminal.finish()[0], 0)
        self.assertEqual(json.loads((self.home / "reply").read_text())["task"]["state"], "DONE")

    def test_a_pipe_hears_nothing(self):
        self.hold_approval()
        with subprocess.Popen(["control-room", "approve", "T1", "-m", "Add a file"], cwd=self.repo, env=self.env,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as piped:
            try:
                self.wait_for_hook()
                # Once a command that began later has shown progress, this one has been slow for long enough.
                self.open_terminal("control-room", "run", self.add("Later"), "--isolated").read_until(
                    r"Waiting for process|" + STILL)
            finally:
                self.release_hook()
            answer, narration = piped.communicate(timeout=PATIENCE)
        self.assertIn("T0001 is done", answer)
        self.assertEqual(narration, "")
