"""Request changes, from a terminal to the thread that did the work."""

from case import Case
from scripted_model import add_file


class ChangeRequest:
    def test_its_text_reaches_the_thread_once_each_time(self):
        thread = self.in_review("Alpha")
        texts = {"first.txt": "Cover “deletions” too,\nand $HOME", "second.txt": "Approve"}
        for file, text in texts.items():
            self.script(add_file(file), "review -m 'Add more files'", on=text)
            turn = thread.turn_after(lambda: self.lab.control_room("rework", "T0001", "--summary", text))
            self.assertIn(text, turn.requests[0].prompt)
            self.assertTrue((self.lab.repo / file).exists())
            self.assert_state("T0001", "REVIEW")
        self.assertEqual(self.lab.control_room("settle")["pendingBriefs"], [])
        self.assertEqual(thread.call("thread/queue/list")["data"], [])
        self.assertEqual(len(thread.turn_ids()), 4, "the request, Enqueue, and one for each change")


class WithHooks(ChangeRequest, Case):
    hooks = True


class WithoutHooks(ChangeRequest, Case):
    hooks = False
