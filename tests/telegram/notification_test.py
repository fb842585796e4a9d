"""What the bot says by itself."""

from case import OWNER, PARTNER, Case
from stand_in import buttons_of


class Notifications(Case):
    def test_each_user_hears_of_a_question_a_review_a_landing_and_a_block(self):
        self.allow(OWNER, PARTNER)
        self.start()

        def both_hear(*words):
            return [self.next_message(*words, user=user) for user in (OWNER, PARTNER)][0]

        task_id = self.running("Alpha")
        self.control_room("ask", task_id, "--question", "Tabs or spaces?")
        self.assertEqual(buttons_of(both_hear(task_id, "Alpha", "Tabs or spaces?")), {})
        self.write_file(task_id, "alpha.txt")
        self.control_room("review", task_id, "--summary", "It works", "-m", "Add the file")
        review = both_hear(task_id, "review", "It works", "Add the file", "alpha.txt")
        self.assertEqual(list(buttons_of(review)), ["Approve", "Reject"])
        self.control_room("approve", task_id)
        both_hear(task_id, "landed", self.git("rev-parse", "--short=7", "main"))
        both_hear(self.blocked("Beta", "No key"), "blocked", "No key")
        self.assert_no_more_messages()

    def test_a_new_user_is_spared_the_past(self):
        self.blocked("Old")
        self.allow(OWNER, PARTNER)
        self.blocked("New")
        self.start()
        self.next_message("Old")
        self.next_message("New", user=PARTNER)

    def test_work_until_idle_sends_its_last_news_before_it_exits(self):
        task_id = self.for_agent("Alpha", "echo one > alpha.txt; echo Wrote it")
        self.assertEqual(self.start("work", "--until-idle").wait(), 0)
        [text] = self.texts()
        self.assertIn(task_id, text)
        self.assertIn("Wrote it", text)

    def test_odd_text_arrives_as_it_was_written(self):
        name = "<b>*Ünï_cödé*</b> [x](y) 👩‍💻"
        summary = 'a "quote", \\" \\n \\\\ $HOME `id` %s\nurl = "elsewhere"\n@file\t日本語 https://example.invalid/'
        self.in_review(name, summary)
        self.start()
        message = self.next_message(name, summary)
        self.assertEqual(message["link_preview_options"], {"is_disabled": True})

    def test_long_text_is_cut_to_fit_and_keeps_its_buttons(self):
        task_id = self.running("😀" * 70)
        for number in range(150):
            self.write_file(task_id, f"{'長' * 40}-{number}.txt")
        self.control_room("review", task_id, "--summary", "😀" * 2000, "-m", "Add " + "😀" * 60)
        self.start()
        self.api.press(OWNER, self.next_message(task_id, "150 files"), "Approve")
        self.next_message(task_id, "has landed")

    def test_an_agents_raw_bytes_do_not_stop_its_report(self):
        task_id = self.for_agent("Alpha", r"touch a; printf 'before \377\376 \033[31m \000 after'")
        self.start("work")
        self.assertNotRegex(self.next_message(task_id, "before", "after")["text"], "[\0\033]")
