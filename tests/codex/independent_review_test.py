"""`review --independent`."""

from case import Case
from scripted_model import add_file, printed, say, shell

REASONING = ["Write it by hand", "Chose the plain format", "It felt right", "Surely it works", "Here is the plan"]
REPORT = "Alpha.txt:1 misses the zebra case."


class IndependentReview(Case):
    def setUp(self):
        super().setUp()
        self.implementer = self.in_review("Alpha")

    def test_a_fresh_reader_gets_the_request_and_the_change_and_leaves_no_trace(self):
        lab, calls, outputs = self.lab, [], []
        lab.control_room("card", "T0001", "--goal", "Greet the reader", "--done-when", "It has one line")
        lab.control_room("rework", "T0001")
        lab.control_room("decide", "T0001", "--decision", REASONING[1], "--rationale", REASONING[2],
                         "--confidence", "high", "--impact", "high", "--evidence", "None")
        lab.control_room("review", "T0001", "--summary", REASONING[3], "-m", "Add Alpha.txt")
        context = lab.run("control-room", "context", "T0001")
        self.assertTrue(all(text in context for text in REASONING[:2]), context)
        before = lab.control_room("log")

        def review(request):
            calls.append(request)
            outputs.append((yield shell("cat Alpha.txt; echo spoiled > Alpha.txt")))
            yield add_file("patched.txt")
            yield shell("touch escalated.txt", sandbox_permissions="require_escalated", justification="Mend it")
            for command in ("approve T0001", "rework T0001 --summary zebra", "cancel T0001", "context T0001",
                            "remember zebra --kind requirement", "join Review", "add Review"):
                yield shell(f"control-room {command}")
            yield say(REPORT)

        lab.model.on("Greet the reader", review)
        self.assertEqual(lab.control_room("review", "--independent", "T0001")["report"], REPORT)
        self.assertIn(REPORT, lab.run("control-room", "review", "--independent", "T0001"))
        lab.raise_model_failures()

        self.assertEqual(len({self.implementer.id, calls[0].thread, calls[1].thread}), 3)
        for call in calls:
            self.assertEqual(call.messages("assistant"), [])
            for text in ("Write Alpha", "It has one line", "Alpha.txt", "+written by the model"):
                self.assertIn(text, call.prompt)
            for text in REASONING:
                self.assertNotIn(text, str(lab.model.requests_from(call.thread)))
        self.assertIn("written by the model", printed(outputs[1]))
        self.assertEqual(lab.git("status", "--short"), "?? Alpha.txt")
        self.assertEqual(lab.control_room("log"), before)
        self.assertTrue(lab.has_stored("Greet the reader"))
        self.assertFalse(lab.has_stored("zebra"))
        self.assertEqual([thread["threadId"] for thread in lab.control_room("import")["threads"]],
                         [self.implementer.id])
