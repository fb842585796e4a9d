"""Buttons, replies and commands, and who may use them."""

from case import OWNER, PARTNER, STRANGER, Case
from stand_in import buttons_of


class Buttons(Case):
    def setUp(self):
        super().setUp()
        self.task = self.in_review("Alpha")
        self.start()
        self.review = self.next_message(self.task)

    def test_approve_lands_once(self):
        self.api.press(OWNER, self.review, "Approve")
        self.next_message(self.task, "has landed")
        for label in ("Approve", "Reject"):
            self.api.press(OWNER, self.review, label)
            self.next_message(self.task, "no longer in review")
        self.assertEqual((self.state(self.task), self.subjects()), ("DONE", ["Add T0001.txt"]))
        self.assertIn("telegram", str(self.control_room("log", self.task)))
        self.assertEqual(self.api.unanswered, set())

    def test_buttons_are_refused_once_the_files_have_changed(self):
        self.write_file(self.task, "T0001.txt", "unseen\n")
        for label in ("Approve", "Reject"):
            self.api.press(OWNER, self.review, label)
            self.next_message(f"{self.task} has changed")
            fresh = self.next_message(self.task, "ready for review")
            self.assertEqual((self.state(self.task), self.subjects()), ("REVIEW", []), label)
        self.api.press(OWNER, fresh, "Approve")
        self.next_message(self.task, "has landed")
        self.assertEqual(self.git("show", "main:T0001.txt"), "unseen")

    def test_old_buttons_do_nothing_to_a_task_that_is_back_at_work(self):
        self.control_room("rework", self.task, "--summary", "Not yet")
        for label in ("Approve", "Reject"):
            self.api.press(OWNER, self.review, label)
            self.next_message(self.task)
            self.assertEqual((self.state(self.task), self.subjects()), ("RUNNING", []), label)

    def test_reject_sets_the_task_aside_with_its_work(self):
        self.api.press(OWNER, self.review, "Reject")
        self.next_message(self.task, "Rejected")
        self.api.press(OWNER, self.review, "Approve")
        self.next_message(self.task)
        self.assertEqual((self.state(self.task), self.subjects()), ("BLOCKED", []))
        self.assertIn("+first", self.control_room("diff", self.task)["diff"])

    def test_a_failed_check_is_explained_and_lands_nothing(self):
        self.control_room("config", "set", "check.lint", "echo 'Line 3 is' wrong; exit 1")
        self.api.press(OWNER, self.review, "Approve")
        self.wait_until("the cause", lambda: any("Line 3 is wrong" in text for text in self.texts()))
        self.assertEqual((self.state(self.task), self.subjects()), ("REVIEW", []))

    def test_the_bot_goes_on_while_an_approvals_checks_run(self):
        gate = self.root / "gate"
        gate.touch()
        check = f"touch {gate}-reached; while [ -e {gate} ]; do sleep 0.1; done"
        self.control_room("config", "set", "check.slow", check)
        self.api.press(OWNER, self.review, "Approve")
        self.wait_until("the check", (self.root / "gate-reached").exists)
        self.api.write(OWNER, "/help")
        self.wait_until("the help", lambda: any("/approvals" in text for text in self.texts()))
        gate.unlink()
        self.wait_until("the news", lambda: any("has landed" in text for text in self.texts()))

    def test_strangers_and_former_users_get_nothing_and_change_nothing(self):
        self.allow(OWNER, PARTNER)
        self.assert_no_more_messages(PARTNER)
        self.allow(OWNER)
        history, said = self.control_room("log"), len(self.api.calls_of("sendMessage"))
        for user in (STRANGER, PARTNER):
            for label in buttons_of(self.review):
                self.api.press(user, self.review, label)
            self.api.write(user, "/status")
            self.api.write(user, "Start again", replying_to=self.review)
        self.assert_no_more_messages()
        self.assertEqual(len(self.api.calls_of("sendMessage")), said + 1)
        self.assertEqual(self.control_room("log"), history)

    def test_what_it_cannot_understand_changes_nothing(self):
        history = self.control_room("log")
        for data in ("junk", "a:T0001:", "a:T0001:--skip-checks", "a:T9999:00", "r:T9999:", "y:T0001:0", ":::"):
            self.api.press(OWNER, self.review, None, data)
        self.api.write(OWNER, sticker={"file_id": "1"}, replying_to=self.review)
        self.api.write(OWNER, "/approve T0001")
        self.api.write(OWNER, "/approve", replying_to=self.review)
        self.api.write(OWNER, "Note to self", replying_to=self.api.write(OWNER, "T0001 looks odd")["message"])
        self.wait_until("the updates to be confirmed", lambda: not self.api.updates)
        self.assertEqual((self.state(self.task), self.subjects()), ("REVIEW", []))
        self.assertEqual(self.control_room("log"), history)


class Replies(Case):
    def test_they_reach_the_agent_from_a_question_a_review_and_a_block(self):
        prompts = self.root / "prompts"
        task_id = self.for_agent("Alpha", f'cat > {prompts}; echo more >> alpha.txt; echo Done; '
                                          '[ -n "$CONTROL_ROOM_CONTINUE" ] || "$CONTROL_ROOM" ask --question Which?')
        self.start("work")

        def reply(message, text):
            self.api.write(OWNER, text, replying_to=message)
            self.next_message(task_id, "has your message")
            review = self.next_message(task_id, "ready for review")
            self.assertIn(text, prompts.read_text())
            return review

        review = reply(self.next_message(task_id, "Which?"), "--the “second” one")
        review = reply(review, "Approve")
        self.assertEqual(self.subjects(), [])
        self.api.press(OWNER, review, "Reject")
        reply(self.next_message(task_id, "blocked"), "Try it smaller")

    def test_one_that_is_refused_leaves_a_blocked_task_blocked(self):
        task_id = self.blocked("Alpha")
        self.start()
        self.api.write(OWNER, "x" * 4096, replying_to=self.next_message(task_id))
        self.next_message("Your reply", "limit")
        self.assertEqual(self.state(task_id), "BLOCKED")


class Commands(Case):
    def test_status_approvals_and_help(self):
        self.start()
        self.api.write(OWNER, "/approvals")
        self.next_message("Nothing")
        for text in ("/start", "/help", "hello"):
            self.api.write(OWNER, text)
            self.next_message("/status", "/approvals")
        self.next_message(self.in_review("Alpha"))
        self.next_message(self.blocked("Beta"))
        self.running("Gamma")
        self.api.write(OWNER, "/status@room_bot")
        self.next_message("T0001", "Alpha", "T0002", "Beta", "T0003", "Gamma")
        self.api.write(OWNER, "/approvals")
        needs = {message["text"][:5]: list(buttons_of(message)) for message in (self.next_message() for _ in "12")}
        self.assertEqual(needs, {"T0001": ["Approve", "Reject"], "T0002": []})
        self.assert_no_more_messages()
