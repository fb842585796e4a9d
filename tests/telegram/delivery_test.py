"""Limits, outages and restarts delay messages, and do nothing else."""

from case import OWNER, PARTNER, Case
from stand_in import Refusal


class Delivery(Case):
    def test_retry_after_is_obeyed(self):
        tasks = [self.blocked("Alpha"), self.blocked("Beta")]
        self.api.flood(2)  # longer than the bot's own first pause
        self.start()
        self.wait_until("the refusal", lambda: self.api.calls_of("sendMessage"))
        self.api.write(OWNER, "/help")
        self.wait_until("every message", lambda: len(self.texts()) == 3)
        self.assertEqual([text[:5] for text in self.texts() if "blocked" in text], tasks)

    def test_an_outage_keeps_the_order_and_leaves_the_queue_alone(self):
        self.api.outage = "drop"
        self.start("work")
        first = self.for_agent("Alpha", "touch alpha.txt")
        self.wait_until("the review", lambda: self.state(first) == "REVIEW")
        self.wait_until("a try", lambda: self.api.calls_of("sendMessage"))
        self.api.outage = "gateway"
        tries = len(self.api.calls_of("sendMessage"))
        self.control_room("approve", first)
        second, third = self.blocked("Beta"), self.for_agent("Gamma", "touch gamma.txt")
        self.wait_until("the next review", lambda: self.state(third) == "REVIEW")
        self.wait_until("another try", lambda: len(self.api.calls_of("sendMessage")) > tries)
        self.assertEqual((self.state(first), self.texts()), ("DONE", []))

        self.api.outage = None
        self.assertNotIn("reply_markup", self.next_message(first, "review"))
        self.next_message(first, "landed")
        self.next_message(second, "blocked")
        self.next_message(third, "review")
        self.assert_no_more_messages()

    def test_a_server_error_or_a_second_poller_loses_nothing(self):
        task_id = self.blocked("Alpha")
        self.api.outage = Refusal(500, "Internal Server Error")
        self.start()
        self.wait_until("a try", lambda: self.api.calls_of("sendMessage") and self.api.calls_of("getUpdates"))
        self.api.outage = None
        self.next_message(task_id)
        self.assert_no_more_messages()
        self.wait_until("the next poll", lambda: not self.api.updates)
        self.api.interrupt_poll()
        self.assert_no_more_messages()
        self.assertIn("Conflict", self.output())

    def test_a_user_who_cannot_be_written_to_holds_nobody_up(self):
        never_wrote = 77
        self.allow(never_wrote, PARTNER, OWNER)
        self.api.blocked_by.add(PARTNER)
        self.start()
        for name in ("Alpha", "Beta"):
            self.next_message(self.blocked(name))
        for told in (f"{never_wrote}", "chat not found", f"{PARTNER}", "blocked by the user"):
            self.assertIn(told, self.output())

    def test_a_restart_repeats_nothing_and_misses_nothing(self):
        first = self.in_review("Alpha")
        self.api.confirms = False
        bot = self.start()
        handled = self.api.write(OWNER, "Add tests", replying_to=self.next_message(first))["update_id"]
        self.next_message(first, "has your message")
        self.wait_until("the next poll", lambda: self.api.calls_of("getUpdates")[-1].get("offset"))
        bot.kill()
        bot.wait()

        self.control_room("review", first)
        polls = len(self.api.calls_of("getUpdates"))
        self.api.write(OWNER, "/status")
        self.start()
        self.next_message(first, "is ready for review")
        self.assertNotIn("reply_markup", self.next_message(first))
        self.assert_no_more_messages()
        self.assertEqual(self.api.calls_of("getUpdates")[polls]["offset"], handled + 1)
        self.assertEqual(self.state(first), "REVIEW")

    def test_of_two_bots_one_speaks_and_the_other_takes_over(self):
        first = self.start()
        self.assert_no_more_messages()
        self.start()
        self.next_message(self.blocked("Alpha"))
        self.assert_no_more_messages()
        self.wait_until("the next poll", lambda: not self.api.updates)
        first.kill()
        self.next_message(self.blocked("Beta"))
        self.assertNotIn("Conflict", self.output())
