"""A worker whose chat is gone carries on from `control-room context`."""

import re

from agent import MENTAL_MODEL, control_room
from case import Case
from scripted_model import add_file, printed, shell, text_of

DECISION = ("decide --decision 'Keep it in plain text' --rationale 'Simple' --confidence low --impact high "
            "--evidence 'None' --status unresolved --uncertainty 'Size'")
STEPS = ("remember --kind objective 'Audit every change'", "remember --kind requirement 'No new dependencies'",
         "card --goal 'Create ledger.txt' --forbid '*.lock'", MENTAL_MODEL, DECISION,
         "remember --kind checkpoint 'The format is chosen'")
KNOWLEDGE = ("Audit every change", "No new dependencies", "Create ledger.txt", "*.lock", "Write it by hand",
             "Keep it in plain text", "The format is chosen")


class Context(Case):
    def setUp(self):
        super().setUp()
        self.worker = self.planning("Alpha")
        self.model_does(self.worker, *STEPS, on="Run now")
        self.context = self.lab.control_room("context", "T0001")["context"]
        for words in KNOWLEDGE:
            self.assertIn(words, self.context)

    def finish_from(self, thread, command):
        """The model learns what to write from the output of `command` alone. Returns that and its first request."""
        outputs = []

        def carry_on(_request):
            outputs.append(printed((yield shell(command))))
            yield add_file(re.search(r"Goal: Create (\S+)", outputs[0])[1])
            yield from control_room("review --summary 'Wrote it' -m 'Add the ledger'")

        self.lab.model.on("Carry on", carry_on)
        request = thread.type("Carry on").requests[0]
        self.assert_answered_by_hook(thread.type("Approve"))
        self.assert_state("T0001", "DONE")
        self.assertEqual(self.lab.git("show", "main:ledger.txt"), "written by the model")
        return outputs[0], request

    def test_a_worker_finishes_from_the_context_alone_after_a_compaction(self):
        self.worker.turn_after(lambda: self.worker.call("thread/compact/start"))
        output, request = self.finish_from(self.worker, "control-room context")
        self.assertEqual(output, self.context)
        self.assertIn(self.context.strip(), "\n".join(request.messages("developer")))
        chat = "\n".join(text_of(item) + item.get("arguments", "")
                         for item in request.items if item.get("role") != "developer")
        for words in KNOWLEDGE:
            self.assertNotIn(words, chat, "the compaction kept it")

    def test_a_replacement_thread_finishes_from_the_context_that_join_prints(self):
        output, _ = self.finish_from(self.lab.new_thread(), "control-room join --task T0001")
        self.assertIn(self.context.strip(), output)
