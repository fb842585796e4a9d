"""An unattended Codex, answered from Telegram."""

import runpy
from pathlib import Path

from lab import wait_until
from scripted_model import shell
from unattended import OUTSIDE_SANDBOX, UnattendedCase

telegram = runpy.run_path(str(Path(__file__).parent.parent / "telegram/stand_in.py"))
TOKEN, USER = "424242:stand-in", 1001


class Phone(UnattendedCase):
    def test_requests_are_answered_and_the_task_approved_with_buttons(self):
        lab, api = self.lab, telegram["StandIn"](TOKEN, [USER])
        self.addCleanup(api.close)
        lab.env |= {"CONTROL_ROOM_TELEGRAM_TOKEN": TOKEN, "CONTROL_ROOM_TELEGRAM_API": api.url}
        lab.control_room("config", "set", "telegram.users", str(USER))

        def ask(_request):
            for command in ("touch ~/allowed", "touch ~/declined", "touch ~/unread # " + "x" * 5000):
                yield shell(command, **OUTSIDE_SANDBOX)

        def message_with(text):
            return wait_until(text, lambda: next((each for each in api.sent if text in each["text"]), None))

        task_id, _ = self.add("Alpha", ask)
        self.start_runner()
        first = message_with("touch ~/allowed")
        api.press(USER, first, "Allow")
        second = message_with("touch ~/declined")
        api.press(USER, first, "Allow")  # it must not answer the second
        api.press(USER, second, "Decline")
        third = message_with("too long")
        self.assertEqual(list(telegram["buttons_of"](third)), ["Decline"])
        api.press(USER, third, "Decline")
        api.press(USER, message_with("ready for review"), "Approve")
        message_with("has landed")

        self.assert_state(task_id, "DONE")
        self.assertEqual([name for name in ("allowed", "declined", "unread") if (lab.home / name).exists()],
                         ["allowed"])
        self.assertEqual(api.violations, [])
