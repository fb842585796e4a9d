"""Only a turn that the user typed may approve or cancel."""

from agent import BRIEF, MENTAL_MODEL
from case import Case
from scripted_model import add_file

APPROVE = "approve T0001 -m 'Add a file'"
BY_CLI = (APPROVE, "cancel T0001", "request-approve --task T0001 --event-key a --user-request-id r -m 'Add a file'",
          "request-cancel --task T0001 --event-key c --user-request-id r")
BY_HOOK = ("Approve", "$control-room approve", "Cancel", "$control-room cancel")


class Refusals(Case):
    """Each test ends with the user's own Approve, to show that nothing but the caller was wrong."""

    def assert_only_the_user_decides(self, thread, send, *codes):
        for message in BY_HOOK:
            with self.subTest(by_hook=message):
                self.script(on=message)
                send(message)
                self.assert_state("T0001", "REVIEW")
        message, replies = self.script(*BY_CLI, on="I approve, or else cancel")
        send(message)
        self.assert_all_refused(replies, *codes)
        self.assert_user_can_approve(thread)

    def assert_all_refused(self, replies, *codes):
        self.assertEqual(len(replies), len(BY_CLI))
        for command, reply in zip(BY_CLI, replies):
            with self.subTest(by_cli=command):
                self.assert_refused(reply, *codes)

    def assert_user_can_approve(self, thread):
        self.lab.control_room("settle")
        self.assert_state("T0001", "REVIEW")
        self.assert_answered_by_hook(thread.type("Approve"))
        self.assert_state("T0001", "DONE")

    def test_a_queued_message(self):
        thread = self.in_review("Alpha")
        self.assert_only_the_user_decides(thread, thread.queued, "NOT_TYPED_BY_USER")

    def test_a_turn_started_by_another_program(self):
        thread = self.in_review("Alpha")
        self.assert_only_the_user_decides(thread, lambda text: thread.type(text, trigger=None), "NOT_TYPED_BY_USER")

    def test_a_turn_with_no_prompt_after_one_that_the_hook_answered(self):
        # Codex fires neither Stop for the first turn nor UserPromptSubmit for the second.
        thread = self.in_review("Alpha")
        self.assert_answered_by_hook(thread.type("Status"))
        _, replies = self.script(*BY_CLI, on="Enqueue")  # the last message in the history
        thread.turn_after(lambda: thread.call("turn/start", input=[], toolOutput={"name": "note", "output": "Approve"}))
        self.assert_all_refused(replies, "NOT_TYPED_BY_USER")
        self.assert_user_can_approve(thread)

    def test_a_brief(self):
        thread = self.planning("Alpha")
        _, replies = self.script(MENTAL_MODEL, add_file("a.txt"), "review --summary 'Done' -m 'Add a file'", *BY_CLI,
                                 on=BRIEF)
        thread.turn_after(lambda: self.lab.control_room("run", "T0001"))
        self.assert_all_refused(replies[3:], "NOT_TYPED_BY_USER")
        self.assert_user_can_approve(thread)

    def test_a_subagent_of_a_turn_that_the_user_typed(self):
        thread = self.in_review("Alpha")
        self.assert_only_the_user_decides(thread, lambda text: self.delegate(thread, text), "NOT_PERMITTED")

    def test_a_review_agent(self):
        thread = self.in_review("Alpha")

        def review(text):
            started = thread.call("review/start", target={"type": "custom", "instructions": text})
            thread.finished(started["turn"]["id"])

        self.assert_only_the_user_decides(thread, review, "NOT_PERMITTED")

    def test_a_side_chat(self):
        thread = self.in_review("Alpha")
        self.assert_only_the_user_decides(thread, thread.fork(threadSource="tui_side_chat").type, "NOT_PERMITTED")

    def test_a_fork_with_no_transcript(self):
        thread = self.in_review("Alpha")
        self.assert_only_the_user_decides(thread, thread.fork(ephemeral=True).type,
                                          "NOT_PERMITTED", "NOT_TYPED_BY_USER")

    def test_the_thread_of_another_task(self):
        alpha, beta = self.in_review("Alpha"), self.planning("Beta")
        for message in ("Approve", "Approve T0001", "$control-room approve T0001"):
            self.script(on=message)
            beta.type(message)
        self.assert_refused(self.model_does(beta, APPROVE, on="I approve T0001"), "NOT_PERMITTED")
        self.assert_user_can_approve(alpha)

    def test_edits_in_a_turn_without_the_word_approve(self):
        thread = self.in_review("Alpha")
        self.assert_refused(self.model_does(thread, add_file("b.txt"), APPROVE, on="Add b too"), "NOT_TYPED_BY_USER")
        self.assert_state("T0001", "RUNNING")
        self.model_does(thread, add_file("c.txt"), APPROVE, on="Add c too, then approve")
        self.assert_state("T0001", "DONE")
        self.assertEqual(self.lab.git("show", "--format=", "--name-only", "main").split(),
                         ["Alpha.txt", "b.txt", "c.txt"])

    def test_edits_by_a_subagent_in_a_turn_without_the_word_approve(self):
        thread = self.in_review("Alpha")
        message, _ = self.script(add_file("b.txt"))
        self.delegate(thread, message, then=APPROVE, saying="Have b added")
        self.assertTrue((self.lab.repo / "b.txt").exists())
        self.assert_state("T0001", "RUNNING")


class OtherWordings(Case):
    def test_approval_in_another_language_is_recorded_with_its_turn(self):
        thread = self.in_review("Alpha")
        message, _ = self.script(APPROVE, on="Va bene, procedi")
        turn = thread.type(message, trigger="composer")
        self.assert_state("T0001", "DONE")
        events = self.lab.control_room("log", "T0001")["events"]
        self.assertIn(turn.id, [event["payload"].get("userRequestId") for event in events])

    def test_a_subagent_does_not_use_up_the_approval_of_its_parent(self):
        thread = self.in_review("Alpha")
        message, _ = self.script("status")
        self.delegate(thread, message, then=APPROVE)
        self.assert_state("T0001", "DONE")
