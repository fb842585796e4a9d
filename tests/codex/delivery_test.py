"""Titles and briefs that ControlRoom delivers itself."""

from agent import BRIEF
from case import Case
from lab import wait_until


class Delivery:
    def test_a_command_in_a_terminal_renames_threads_and_starts_the_next(self):
        self.in_review("Alpha")
        beta = self.planning("Beta")
        self.lab.control_room("enqueue", "T0002")
        beta.wait_for_title("⭕️ ① T0002 - Beta")
        turn = beta.turn_after(lambda: self.lab.control_room("approve", "T0001", "-m", "Add the first file"))
        self.assertTrue(turn.requests[0].prompt.startswith(BRIEF))
        beta.wait_for_title("💪 T0002 - Beta")
        self.assertEqual(self.lab.control_room("settle")["pendingBriefs"], [])


class OverTheSharedSocket(Delivery, Case):
    def test_a_repeated_or_stale_brief_is_dropped(self):
        self.occupy_checkout()
        thread = self.waiting("Alpha")
        self.script(on=BRIEF)  # records no event, so only the hook can acknowledge it
        brief = thread.turn_after(lambda: self.lab.control_room("cancel", "T0001")).requests[0].prompt
        self.assertFalse(self.lab.task("T0002").get("briefPending"))
        self.assert_answered_by_hook(thread.queued(brief))

        self.lab.control_room("cancel", "T0002")
        self.assert_answered_by_hook(thread.queued(brief))
        self.lab.control_room("reopen", "T0002")
        fresh = thread.turn_after(lambda: self.lab.control_room("run", "T0002"))
        self.assertNotEqual(fresh.requests[0].prompt, brief)
        self.assert_answered_by_hook(thread.queued(brief))

    def test_a_brief_starts_a_thread_whose_last_turn_was_interrupted(self):
        self.occupy_checkout()
        thread = self.waiting("Alpha")
        turn, _ = self.hold_turn(thread)
        thread.call("turn/interrupt", turnId=turn)
        thread.finished(turn)
        thread.turn_after(lambda: self.lab.control_room("cancel", "T0001"))
        self.assert_state("T0002", "REVIEW")

    def test_a_brief_for_a_busy_thread_shows_as_pending_and_arrives_once(self):
        self.occupy_checkout()
        thread = self.waiting("Alpha")
        _, go_on = self.hold_turn(thread)
        self.lab.control_room("cancel", "T0001")
        wait_until("the queued brief", lambda: thread.call("thread/queue/list")["data"])
        self.assertTrue(self.lab.control_room("queue")["queue"][0]["briefPending"])
        self.assertIn("brief", self.lab.run("control-room", "queue"))
        self.lab.control_room("settle")
        thread.turn_after(go_on.set)
        self.assert_state("T0002", "REVIEW")
        prompts = thread.queued("Anything else?").requests[0].messages("user")
        self.assertEqual(sum(text.startswith(BRIEF) for text in prompts), 1)

    def test_a_brief_starts_a_thread_that_is_not_loaded(self):
        self.occupy_checkout()
        thread = self.waiting("Alpha")
        self.lab.stop_codex()
        self.lab.start_codex(hooks=True)
        self.lab.control_room("cancel", "T0001")
        thread.wait_for_title("💪 T0002 - Alpha")


class WithoutTheSharedSocket(Delivery, Case):
    """Codex looks for messages that another process queued every ten seconds, so these are slow."""

    shared = False

    def test_approve_starts_the_next_thread_and_no_daemon(self):
        alpha, beta = self.in_review("Alpha"), self.waiting("Beta")
        beta.turn_after(lambda: self.assert_answered_by_hook(alpha.type("Approve")))
        alpha.wait_for_title("🟢 T0001 - Alpha")
        beta.wait_for_title("💪 T0002 - Beta")
        self.assertFalse(self.lab.socket.exists())
