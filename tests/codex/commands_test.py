"""Commands that the hook carries out, and the context that it gives the model."""

from agent import MENTAL_MODEL
from case import Case
from scripted_model import add_file, shell


class Commands(Case):
    def test_enqueue_move_status_and_approve_take_no_model_calls(self):
        alpha, beta, gamma = self.in_review("Alpha"), self.planning("Beta"), self.planning("Gamma")
        self.assert_answered_by_hook(beta.type("Enqueue"), "T0002")
        self.assert_answered_by_hook(gamma.type("$control-room  ENQUEUE."), "T0003")
        gamma.wait_for_title("⭕️ ② T0003 - Gamma")
        self.assert_answered_by_hook(gamma.type("Move first"), "T0003")
        gamma.wait_for_title("⭕️ ① T0003 - Gamma")
        beta.wait_for_title("⭕️ ② T0002 - Beta")
        self.assert_answered_by_hook(beta.type("Status"), "T0002")

        approval = alpha.type("Approve")
        self.assert_answered_by_hook(approval, "T0001")
        self.assertEqual(self.lab.git("log", "-1", "--format=%s", "main"), "Add Alpha.txt")
        events = self.lab.control_room("log", "T0001")["events"]
        self.assertIn(approval.id, [event["payload"].get("userRequestId") for event in events])
        gamma.wait_for_title("💪 T0003 - Gamma")
        self.assert_state("T0002", "QUEUED")

    def test_cancel_keeps_the_work_and_starts_the_next_thread(self):
        alpha, beta = self.in_review("Alpha"), self.waiting("Beta")
        beta.turn_after(lambda: self.assert_answered_by_hook(alpha.type("Cancel"), "T0001"))
        alpha.wait_for_title("Alpha")
        self.assertTrue((self.lab.repo / self.lab.task("T0001")["worktreePath"] / "Alpha.txt").exists())
        self.assertEqual(self.lab.git("status", "--short"), "?? Beta.txt")

    def test_in_another_client_the_model_is_told_the_result(self):
        self.occupy_checkout()
        thread = self.planning("Alpha")
        message, _ = self.script(on="Enqueue")
        turn = thread.type(message, trigger="composer")
        self.assert_state("T0002", "QUEUED")
        self.assertEqual(turn.stopped, [])
        self.assertIn("queued", turn.requests[0].messages("developer")[-1].lower())

    def test_a_task_that_starts_at_once_works_in_that_turn_and_gets_no_brief(self):
        thread = self.in_review("Alpha")
        self.assert_state("T0001", "REVIEW")
        thread.wait_for_title("💪 T0001 - Alpha")
        thread.queued("Anything else?")
        self.assertEqual(len(thread.turn_ids()), 3)

    def test_approve_after_the_tree_changed_asks_the_model_for_a_subject(self):
        thread = self.in_review("Alpha")
        (self.lab.repo / "more.txt").write_text("more\n")
        self.model_does(thread, "approve -m 'Add two files'", on="Approve")
        self.assertEqual(self.lab.git("log", "-1", "--format=%s", "main"), "Add two files")

    def test_a_bare_word_that_may_be_an_answer_goes_to_the_model(self):
        self.script(on="Cancel")
        self.assertEqual(len(self.lab.new_thread().type("Cancel").requests), 1, "unregistered")
        thread = self.in_review("Alpha")
        self.assertEqual(len(thread.type("Resume").requests), 1, "not valid in review")
        self.model_does(thread, "rework", "ask")
        thread.wait_for_title("👉 T0001 - Alpha")
        self.assertEqual(len(thread.type("Cancel").requests), 1, "an answer to the question")
        thread.wait_for_title("🔴 T0001 - Alpha")

    def test_a_bare_word_in_mid_turn_goes_to_the_model(self):
        thread = self.in_review("Alpha")
        turn, go_on = self.hold_turn(thread, shell("true"))
        thread.start("Cancel")
        go_on.set()
        self.assertEqual(thread.finished(turn).requests[-1].prompt, "Cancel")
        self.assert_state("T0001", "REVIEW")


class Context(Case):
    def test_each_turn_is_told_its_task_state_and_workspace(self):
        turn = self.in_review("Alpha").type("What now?")
        context = turn.requests[0].messages("developer")[-1]
        for word in ("T0001", "review", str(self.lab.repo)):
            self.assertIn(word.lower(), context.lower())
        self.assertLess(len(context), 1000)

    def test_the_model_and_open_decisions_come_back_after_a_compaction(self):
        thread = self.planning("Alpha")
        decision = ("decide --decision 'Keep it in plain text' --rationale 'Simple' --confidence low --impact high "
                    "--evidence 'None' --status unresolved --uncertainty 'Size'")
        self.model_does(thread, MENTAL_MODEL, decision, add_file("Alpha.txt"), on="Run now")
        thread.turn_after(lambda: thread.call("thread/compact/start"))
        request = thread.type("What now?").requests[0]
        self.assertNotIn("function_call", [item.get("type") for item in request.items], "nothing was compacted")
        context = "\n".join(request.messages("developer"))
        for words in ("T0001", "Write it by hand", "Keep it in plain text", "control-room review"):
            self.assertIn(words, context)

    def test_a_resumed_thread_is_given_its_mental_model_and_can_be_approved(self):
        thread = self.in_review("Alpha")
        self.lab.stop_codex()
        self.lab.start_codex(hooks=True)
        thread.call("thread/resume", excludeTurns=True)
        self.assertIn("Write it by hand", thread.type("What now?").context)
        self.assert_answered_by_hook(thread.type("Approve"))
        self.assert_state("T0001", "DONE")


class OutsideAProject(Case):
    initialized = False

    def test_the_hook_says_nothing(self):
        message, _ = self.script(add_file("free.txt"), on="Status")
        thread = self.lab.new_thread()
        turn = thread.type(message)
        runs = [event["run"] for event in self.lab.client.notifications("hook/completed", thread.id)]
        self.assertEqual({(run["status"], len(run["entries"])) for run in runs}, {("completed", 0)})
        self.assertEqual(len(turn.requests), 2)
        self.assertTrue((self.lab.repo / "free.txt").exists())
