"""`queue --watch` shows the queue again whenever it changes."""

import json
import signal

from case import Case

CLEAR = r"\x1b\[H\x1b\[2J"


class WatchTest(Case):
    def setUp(self):
        super().setUp()
        self.set_up_project()

    def test_a_terminal_is_redrawn_until_ctrl_c(self):
        self.text("enqueue", self.add("First"))
        terminal = self.open_terminal("control-room", "queue", "--watch", NO_COLOR="1")
        terminal.read_until(CLEAR + r".*TASK.*\n.*T0001 +RUNNING +First")
        self.text("enqueue", self.add("Second"))
        terminal.read_until(CLEAR + r".*TASK.*\n.*T0001 +RUNNING.*\n.*T0002 +QUEUED +Second")
        self.text("cancel", "T1")
        terminal.read_until(CLEAR + r".*TASK.*\n.*T0002 +RUNNING +Second")
        terminal.type("\x03")
        self.assertEqual(terminal.finish()[0], -signal.SIGINT)

    def test_json_is_one_line_for_each_change(self):
        terminal = self.open_terminal("control-room", "queue", "--watch", "--all", "--json")

        def read_line():
            return json.loads(terminal.read_until(r"\A.*\n")[0])

        self.assertEqual(read_line(), self.control_room("queue", "--all"))
        for name in ("First", "Second"):
            self.text("remember", "--kind=lesson", f"The queue does not show this, before {name}")
            self.add(name)
            self.assertEqual(read_line(), self.control_room("queue", "--all"))

    def test_a_pipe_gets_plain_text(self):
        self.text("enqueue", self.add("First"))
        terminal = self.open_terminal("sh", "-c", "control-room queue --watch | cat")
        self.assertEqual(terminal.read_until(r"First.*\n").string, self.text("queue"))

    def test_outside_a_project_it_fails_at_once(self):
        self.assertIn("error", self.control_room("queue", "--watch", folder=self.home, status=1))
