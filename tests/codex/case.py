"""What the tests share: a project in a running Codex, and ways to get a task or the model somewhere."""

import json
import threading
import unittest
import uuid

from agent import Agent, control_room
from lab import Lab, wait_until
from scripted_model import call


class Case(unittest.TestCase):
    hooks = True
    shared = True
    initialized = True

    def setUp(self):
        self.lab = Lab()
        self.addCleanup(self.lab.close)
        self.lab.control_room("install")
        if self.initialized:
            self.lab.control_room("init")
            self.lab.commit_setup()
        self.lab.start_codex(self.hooks, self.shared)
        self.agent = Agent(self.lab, self.hooks)

    def planning(self, name):
        thread = self.lab.new_thread()
        thread.type(f"Write {name}")
        return thread

    def waiting(self, name):
        """Needs another task in the checkout."""
        thread = self.planning(name)
        thread.type("Enqueue")
        return thread

    def in_review(self, name):
        """Needs a free checkout, where Enqueue starts the work at once."""
        thread = self.waiting(name)
        self.assertTrue((self.lab.repo / f"{name}.txt").exists())
        return thread

    def occupy_checkout(self):
        task_id = self.lab.control_room("add", "By hand")["task"]["taskId"]
        self.lab.control_room("run", task_id)

    def script(self, *steps, on=None):
        """Returns a message that makes the model take `steps`, and the list that gets their outputs.

        A step is a tool call, or the arguments of a control-room command.
        """
        message, outputs = on or f"Go on with {uuid.uuid4().hex}", []

        def play(_request):
            for step in steps:
                outputs.append((yield from control_room(step)) if isinstance(step, str) else (yield step))

        self.lab.model.on(message, play)
        return message, outputs

    def model_does(self, thread, *steps, on=None):
        """Takes `steps` in a turn that the user typed, and returns the last one's output."""
        message, outputs = self.script(*steps, on=on)
        thread.type(message)
        self.assertEqual(len(outputs), len(steps))
        return outputs[-1]

    def hold_turn(self, thread, *steps):
        """Starts a turn whose model thinks until the returned event is set, and then makes the calls in `steps`."""
        thinking, go_on = threading.Event(), threading.Event()
        self.addCleanup(go_on.set)

        def think(_request):
            thinking.set()
            go_on.wait()
            for step in steps:
                yield step

        self.lab.model.on("Think hard", think)
        turn = thread.start("Think hard")
        wait_until("the model call", thinking.is_set)
        return turn, go_on

    def delegate(self, thread, message, then=None, saying="Ask a subagent, and approve"):
        """Gives `message` to a subagent, in a typed turn that outlasts it and may `then` run a command."""

        def parent(_request):
            child = json.loads((yield call("spawn_agent", "multi_agent_v1", message=message)))["agent_id"]
            yield call("wait_agent", "multi_agent_v1", targets=[child])
            if then:
                yield from control_room(then)

        self.lab.model.on(saying, parent)
        thread.type(saying)

    def assert_state(self, task_id, state):
        self.assertEqual(self.lab.task(task_id)["state"], state)

    def assert_answered_by_hook(self, turn, *words):
        self.assertEqual(len(turn.requests), 0, "the model was called")
        self.assertEqual(len(turn.stopped), 1)
        self.assertNotIn("\n", turn.stopped[0])
        for word in words:
            self.assertIn(word, turn.stopped[0])

    def assert_refused(self, reply, *codes):
        self.assertIn(reply.get("error", {}).get("code"), codes, reply)
        self.assertTrue(reply["error"]["hint"])
