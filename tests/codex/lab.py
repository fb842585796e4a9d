"""A throwaway home and repository, with ControlRoom installed in a real Codex that talks to the scripted model."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

import app_server
from scripted_model import ScriptedModel

CONFIG = """\
model = "gpt-5.5"
model_provider = "scripted"
chatgpt_base_url = "{url}/"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
web_search = "disabled"
sandbox_mode = "workspace-write"
approval_policy = "on-request"
allow_login_shell = false  # /etc/profile may reset the PATH
[sandbox_workspace_write]
exclude_slash_tmp = true  # the lab is there, and its CODEX_HOME must be out of reach as a real one is
[analytics]
enabled = false
[feedback]
enabled = false
[features]
plugins = false
remote_plugin = false
apps = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
unbounded_connection_retries = false
[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[projects.{repo}]
trust_level = "trusted"
"""

# Codex's own clients give the model these two; here this client does.
THREAD_TOOLS = [{"type": "function", "name": name, "description": name, "inputSchema": {"type": "object"}}
                for name in ("set_thread_title", "send_message_to_thread")]


def wait_until(what, condition):
    deadline = time.monotonic() + app_server.PATIENCE
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out waiting for {what}")
        time.sleep(0.03)
    return found


def has_no_children():
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return True
    return False


def as_input(text):
    return [{"type": "text", "text": text}]


@dataclass(frozen=True)
class Turn:
    """A finished turn."""

    id: str
    status: str
    requests: list  # its model calls
    stopped: list  # what a hook answered in the model's place
    context: str  # what hooks told the model


class Thread:
    def __init__(self, lab, thread_id):
        self.lab, self.id = lab, thread_id

    def call(self, method, **params):
        return self.lab.client.call(method, threadId=self.id, **params)

    def start(self, text, trigger="user"):
        """The terminal client marks what is typed with the trigger `user`, and the desktop app with `composer`."""
        return self.call("turn/start", input=as_input(text), turnTrigger=trigger)["turn"]["id"]

    def type(self, text, trigger="user"):
        return self.finished(self.start(text, trigger))

    def enqueue_message(self, text):
        self.call("thread/queue/add", clientUserMessageId=uuid.uuid4().hex, input=as_input(text))

    def turn_ids(self):
        return [event["turn"]["id"] for event in self.lab.client.notifications("turn/started", self.id)]

    def turn_after(self, action):
        """The turn that `action` causes in this idle thread."""
        before = len(self.turn_ids())
        action()
        return self.finished(wait_until("a turn to start", lambda: self.turn_ids()[before:])[0])

    def queued(self, text):
        return self.turn_after(lambda: self.enqueue_message(text))

    def finished(self, turn_id):
        end = self.lab.client.wait("the turn to end", lambda message: message.get("method") == "turn/completed"
                                   and message["params"]["turn"]["id"] == turn_id)
        self.lab.raise_model_failures()
        requests = [request for request in self.lab.model.requests if request.metadata.get("turn_id") == turn_id]
        return Turn(turn_id, end["params"]["turn"]["status"], requests, self.hook_output("stop", turn_id),
                    "\n".join(self.hook_output("context", turn_id)))

    def hook_output(self, kind, turn_id=None):
        return [entry["text"] for event in self.lab.client.notifications("hook/completed", self.id)
                for entry in event["run"]["entries"] if entry["kind"] == kind and turn_id in (None, event["turnId"])]

    def fork(self, **params):
        return Thread(self.lab, self.call("thread/fork", excludeTurns=True, **params)["thread"]["id"])

    def title(self):
        return self.call("thread/read")["thread"]["name"]

    def wait_for_title(self, title):
        wait_until(f"the title {title}", lambda: self.title() == title)


class Lab(contextlib.ExitStack):
    binary = codex = None  # set by run.py

    def __init__(self):
        super().__init__()
        if not self.codex:
            raise RuntimeError("start these tests with run.py, which leaves Codex no network but loopback")
        self.root = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="cr-", dir="/tmp"))).resolve()
        # Detached deliveries become our children (see run.py), and must end before their folder goes.
        self.callback(wait_until, "detached processes to end", has_no_children)
        self.home, self.codex_home, self.repo, self.bin, temporary = folders = [
            self.root / name for name in ("home", "codex", "repo", "bin", "tmp")]
        for folder in folders:
            folder.mkdir()
        self.socket = self.codex_home / "app-server-control" / "app-server-control.sock"
        self.env = {"PATH": f"{self.bin}:{os.environ['PATH']}", "HOME": str(self.home), "TMPDIR": str(temporary),
                    "CODEX_HOME": str(self.codex_home), "LANG": "C.UTF-8"}
        self.model = ScriptedModel()
        self.callback(self.model.close)
        self._running = self.enter_context(contextlib.ExitStack())
        self._server = self.client = None
        self.prompts = []  # every approval that Codex asked the user for
        self.decision = "decline"

        config = CONFIG.format(url=self.model.url, repo=json.dumps(str(self.repo)))
        (self.codex_home / "config.toml").write_text(config)
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        shutil.copy(self.binary, self.bin / "control-room")
        (self.bin / "codex").symlink_to(self.codex)
        self.git("init", "--initial-branch=main")
        self.git("commit", "--allow-empty", "--message=Start")

    def run(self, *command, check=True):
        """Runs a command as the user would in a terminal."""
        done = subprocess.run(command, cwd=self.repo, env=self.env, stdin=subprocess.DEVNULL, capture_output=True,
                              encoding="utf-8", timeout=app_server.PATIENCE)
        if check and done.returncode:
            raise AssertionError(f"{command} exited {done.returncode}:\n{done.stdout}{done.stderr}")
        return done.stdout

    def git(self, *arguments):
        return self.run("git", *arguments).strip()

    def control_room(self, *arguments, check=True):
        return json.loads(self.run("control-room", *arguments, "--json", check=check))

    def task(self, task_id):
        return self.control_room("status", task_id)["task"]

    def has_stored(self, text):
        """Searches all of ControlRoom's state, the database's log and free pages included."""
        files = (self.codex_home / "control-room").rglob("*")
        return any(file.is_file() and text.encode() in file.read_bytes() for file in files)

    def commit_setup(self):
        self.git("add", "--all")
        self.git("commit", "--message=Set up")

    def start_codex(self, hooks, shared=True):
        """Without `hooks` ours stay untrusted, as `install` leaves them, and so Codex skips them."""
        running = self._running
        command = ["codex", "app-server"] + (["--listen", "unix://"] if shared else [])
        self._server = running.enter_context(subprocess.Popen(
            command, cwd=self.repo, env=self.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL, start_new_session=True))
        running.callback(self._end_server)
        if shared:
            connection = running.enter_context(socket.socket(socket.AF_UNIX))
            wait_until("the shared server", lambda: connection.connect_ex(str(self.socket)) == 0)
            running.callback(connection.shutdown, socket.SHUT_RDWR)
            self.client = app_server.over_socket(connection, self._answer)
        else:
            self.client = app_server.over_stdio(self._server, self._answer)
        if hooks:
            self.trust_hooks()

    def stop_codex(self):
        self._running.close()

    def kill_codex(self):
        os.killpg(self._server.pid, signal.SIGKILL)  # npm's launcher, and the server that it started
        self._server.wait()
        with contextlib.suppress(ChildProcessError):
            while True:
                os.waitpid(-self._server.pid, 0)

    def _end_server(self):
        self._server.terminate()
        try:
            self._server.wait(5)
        except subprocess.TimeoutExpired:
            self.kill_codex()

    def hooks(self):
        return self.client.call("hooks/list", cwds=[str(self.repo)])["data"][0]["hooks"]

    def trust_hooks(self):
        """What the user does in Codex's review of new hooks."""
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in self.hooks()}
        assert state, "Codex found no hooks"
        edit = {"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
        self.client.call("config/batchWrite", edits=[edit], reloadUserConfig=True)

    def new_thread(self):
        started = self.client.call("thread/start", cwd=str(self.repo), dynamicTools=THREAD_TOOLS)
        return Thread(self, started["thread"]["id"])

    def raise_model_failures(self):
        if self.model.failures:
            raise AssertionError("the model's script failed:\n" + self.model.failures.pop())

    def _answer(self, request):
        params = request["params"]
        if request["method"] != "item/tool/call":
            self.prompts.append(params)
            return {"decision": self.decision}
        arguments = params["arguments"]
        target = Thread(self, arguments["threadId"])
        if params["tool"] == "set_thread_title":
            target.call("thread/name/set", name=arguments["title"])
        else:
            target.enqueue_message(arguments["prompt"])
        return {"success": True, "contentItems": [{"type": "inputText", "text": "ok"}]}
