"""What the tests share: a throwaway project whose bot can reach only the stand-in."""

import contextlib
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from stand_in import BOT, StandIn

PATIENCE = 30  # seconds; only a failing test waits this long
OWNER, PARTNER, STRANGER = 5_000_000_001, 1002, 666  # an ID may need more than 32 bits
SECRET = "stand-in_Secret-0123456789abcdefghi"
TOKEN = f"{BOT['id']}:{SECRET}"


class Case(unittest.TestCase):
    binary = None  # set by run.py

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="cr-", ignore_cleanup_errors=True)
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()
        self.repo, self.output_file = self.root / "repo", self.root / "bot.log"
        self.repo.mkdir()
        (self.root / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        self.api = StandIn(TOKEN, [OWNER, PARTNER])
        self.addCleanup(self.api.close)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.root), "CODEX_HOME": str(self.root / "codex"),
                    "LANG": "C.UTF-8", "CONTROL_ROOM": str(self.binary), "GIT_CONFIG_NOSYSTEM": "1",
                    "CONTROL_ROOM_TELEGRAM_TOKEN": TOKEN, "CONTROL_ROOM_TELEGRAM_API": self.api.url}
        self._read = {}
        self.git("init", "--initial-branch=main")
        self.git("commit", "--allow-empty", "--message=Start")
        self.control_room("init")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Set up")
        self.allow(OWNER)

    def tearDown(self):
        self.assertEqual(self.api.violations, [])
        self.assertNotIn(SECRET, self.output())

    def execute(self, *command, check=True):
        done = subprocess.run(command, cwd=self.repo, env=self.env, stdin=subprocess.DEVNULL, capture_output=True,
                              encoding="utf-8", timeout=PATIENCE)
        if check:
            self.assertEqual(done.returncode, 0, f"{command}:\n{done.stdout}{done.stderr}")
        self.assertNotIn(SECRET, done.stdout + done.stderr)
        return done.stdout

    def git(self, *arguments):
        return self.execute("git", *arguments).strip()

    def control_room(self, *arguments, check=True):
        return json.loads(self.execute(self.binary, *arguments, "--json", check=check))

    def allow(self, *users):
        self.control_room("config", "set", "telegram.users", ",".join(map(str, users)))

    def state(self, task_id):
        return self.control_room("status", task_id)["task"]["state"]

    def subjects(self):
        """What has landed, oldest first."""
        return self.git("log", "--reverse", "--format=%s", "main").split("\n")[2:]

    def running(self, name):
        task_id = self.control_room("add", name)["task"]["taskId"]
        self.control_room("run", task_id, "--isolated")
        return task_id

    def write_file(self, task_id, name, text="first\n"):
        (self.repo / ".control-room/worktrees" / task_id / name).write_text(text)

    def in_review(self, name, summary="It works"):
        task_id = self.running(name)
        self.write_file(task_id, f"{task_id}.txt")
        self.control_room("review", task_id, "--summary", summary, "-m", f"Add {task_id}.txt")
        return task_id

    def blocked(self, name, reason="No key"):
        task_id = self.running(name)
        self.control_room("block", task_id, "--reason", reason)
        return task_id

    def for_agent(self, name, command):
        self.control_room("config", "set", f"agent.{name.lower()}", command)
        task_id = self.control_room("add", name, "--goal", "Do it", "--agent", name.lower())["task"]["taskId"]
        self.control_room("enqueue", task_id)
        return task_id

    def start(self, *arguments):
        with self.output_file.open("a") as output:
            process = subprocess.Popen([self.binary, *(arguments or ["telegram"]), "--verbose"], cwd=self.repo,
                                       env=self.env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def output(self):
        with contextlib.suppress(FileNotFoundError):
            return self.output_file.read_text()
        return ""

    def wait_until(self, what, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                self.fail(f"timed out waiting for {what}\n{self.output()}\n{self.texts()}")
            time.sleep(0.02)

    def messages(self, user=OWNER):
        return [message for message in self.api.sent if message["chat"]["id"] == user]

    def texts(self, user=OWNER):
        return [message["text"] for message in self.messages(user)]

    def next_message(self, *words, user=OWNER):
        """Messages are read in order, so one that is missing, repeated or out of turn fails the test."""
        read = self._read.get(user, 0)
        self.wait_until(f"a message with {words}", lambda: len(self.messages(user)) > read)
        self._read[user] = read + 1
        message = self.messages(user)[read]
        for word in words:
            self.assertIn(word, message["text"])
        return message

    def assert_no_more_messages(self, user=OWNER):
        """The bot answers in order, so whatever else it had to say comes before its help."""
        self.api.write(user, "/help")
        self.next_message("/status", "/approvals", user=user)
