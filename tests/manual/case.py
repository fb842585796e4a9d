"""What the tests share: a throwaway home and repository, with the binary on the PATH and no real Codex."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from terminal import PATIENCE, Terminal

SOURCE = Path(__file__).resolve().parents[2]


def add_tests(case, check, variants):
    """Gives each variant a test of its own, so that it has its own project and its own line in the report."""
    for name, arguments in variants.items():
        setattr(case, f"test_{name}", lambda self, arguments=arguments: check(self, *arguments))


class Case(unittest.TestCase):
    binary = None  # set by run.py
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="cr-", ignore_cleanup_errors=True)
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name).resolve()
        self.repo, self.programs = self.home / "repo", self.home / "bin"
        self.repo.mkdir()
        self.programs.mkdir()
        (self.programs / "control-room").symlink_to(self.binary)
        (self.programs / "codex").symlink_to("/usr/bin/false")
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        self.env = {"PATH": f"{self.programs}:{os.environ['PATH']}", "HOME": str(self.home), "LANG": "C.UTF-8",
                    "CODEX_HOME": str(self.home / "codex"), "GIT_CONFIG_NOSYSTEM": "1", "TERM": "xterm"}
        self.git("init", "--initial-branch=main", "--template=")

    def execute(self, *command, status=0, folder=None, stdin="", **variables):
        done = subprocess.run(command, cwd=folder or self.repo, env=self.env | variables, input=stdin,
                              capture_output=True, encoding="utf-8", timeout=PATIENCE)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{command}:\n{done.stdout}{done.stderr}")
        return done

    def git(self, *arguments, **how):
        return self.execute("git", *arguments, **how).stdout.strip()

    def text(self, *arguments, **how):
        return self.execute("control-room", *arguments, **how).stdout

    def control_room(self, *arguments, **how):
        return json.loads(self.text(*arguments, "--json", **how))

    def open_terminal(self, *command, **variables):
        terminal = Terminal(command, self.repo, self.env | variables)
        self.addCleanup(terminal.close)
        return terminal

    def write(self, name, text="first\n", folder=None):
        path = (folder or self.repo) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def commit(self, folder=None):
        self.git("add", "--all", folder=folder)
        self.git("commit", "--message=Made by hand", folder=folder)

    def set_up_project(self):
        self.text("init")
        self.commit()

    def add(self, name, *options):
        return self.control_room("add", name, *options)["task"]["taskId"]

    def start(self, name, *options):
        """Returns a running isolated task and its worktree."""
        task = self.control_room("run", self.add(name, *options), "--isolated")["task"]
        return task["taskId"], Path(task["workspacePath"])
