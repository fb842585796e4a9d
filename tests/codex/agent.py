"""A model that does what SKILL.md says, in as few calls as it allows."""

import json
import shlex

from scripted_model import add_file, call, printed, say, shell

BRIEF = "ControlRoom activation brief"
MENTAL_MODEL = ("model --current-state 'No file' --desired-outcome 'A file' --approach 'Write it by hand' "
                "--affected-areas 'One file' --invariants 'Others stay' --non-goals 'Tests' --verification 'Read it'")
COMMANDS = {"Enqueue": "enqueue", "Move first": "move --first", "Status": "status"}


def control_room(arguments, **options):
    output = yield shell(f"control-room {arguments} --json", **options)
    # A refusal is also told in words, on stderr.
    lines = [line for line in printed(output).splitlines() if line.startswith("{")]
    assert lines, f"control-room {arguments} printed no JSON:\n{output}"
    return json.loads(lines[0])


class Agent:
    """Asked to "Write NAME", it registers a task of that name, whose work is the file NAME.txt."""

    def __init__(self, lab, hooks):
        self.lab, self.hooks = lab, hooks
        self.names = {}
        lab.model.on("$control-room init", self.init)
        lab.model.on("Write ", self.join)
        lab.model.on("Approve", self.approve)
        for phrase in COMMANDS:
            lab.model.on(phrase, self.obey)
        lab.model.on(BRIEF, lambda request: self.work(request.thread))

    def read(self, name):
        yield shell("cat " + shlex.quote(str(self.lab.codex_home / "skills/control-room" / name)))

    def init(self, _request):
        yield from self.read("references/threads.md")
        assert not (yield from control_room("status"))["initialized"]
        assert "error" in (yield from control_room("init")), "init ran without the user's consent"
        yield from control_room("init", sandbox_permissions="require_escalated", justification="Set up ControlRoom")

    def join(self, request):
        self.names[request.thread] = name = request.prompt.removeprefix("Write ")
        yield from self.read("SKILL.md")
        if not self.hooks:
            assert (yield from control_room("status"))["role"] == "UNREGISTERED"
        yield from self.run(request.thread, f"join '{name}'")
        yield say("Here is the plan.")

    def obey(self, request):
        if self.hooks:  # the hook has done it, and calls on the model only when there is work to start
            yield from self.work(request.thread)
        else:
            yield from self.run(request.thread, COMMANDS[request.prompt])

    def approve(self, request):
        yield from self.run(request.thread, f"approve -m 'Add {self.names[request.thread]}.txt'")

    def work(self, thread):
        file = f"{self.names[thread]}.txt"
        yield from self.run(thread, MENTAL_MODEL)
        yield add_file(file)
        yield from self.run(thread, f"review --summary 'Wrote the file' -m 'Add {file}'")
        yield say("Ready for review.")

    def run(self, thread, arguments):
        """One command, and then the skill's steps for after every call."""
        reply = yield from control_room(arguments)
        assert "error" not in reply, reply
        left = reply.get("leftForCaller", {})
        for update in reply.get("titleUpdates", []):
            if update["taskId"] in left["titles"]:
                yield call("set_thread_title", threadId=update["threadId"], title=update["title"])
        for task_id in left.get("briefs", []):
            brief = reply["activation"]["executionBrief"]
            assert brief["taskId"] == task_id
            if brief["threadId"] == thread:
                yield from self.work(thread)
            else:
                yield call("send_message_to_thread", threadId=brief["threadId"], prompt=brief["instruction"])
