"""The token goes to the Bot API, and nowhere else."""

import contextlib
import subprocess
import sys
from pathlib import Path

from case import OWNER, SECRET, TOKEN, Case
from stand_in import Refusal


def bytes_of(path):
    with contextlib.suppress(IsADirectoryError, FileNotFoundError, ProcessLookupError):
        return path.read_bytes()
    return b""


def argument_lists():
    if sys.platform == "linux":  # where ps may not be installed
        return str([bytes_of(process / "cmdline") for process in Path("/proc").glob("[0-9]*")])
    return str(subprocess.run(["ps", "-A", "-ww", "-o", "args"], capture_output=True, check=True).stdout)


class Token(Case):
    def test_it_is_in_no_file_argument_list_or_environment_that_we_hand_on(self):
        listings = []
        # During a call, curl is certain to be running.
        self.api.on_call = lambda _method: listings.append(argument_lists())
        (self.root / ".curlrc").write_text(f"trace-ascii = {self.root}/trace\n")
        for setting in ("setup", "check.env", "notify"):
            self.control_room("config", "set", setting, f"env > {self.root}/{setting}.seen")
        hook = self.repo / ".git/hooks/pre-commit"
        hook.parent.mkdir(exist_ok=True)
        hook.write_text(f"#!/bin/sh\nenv > {self.root}/hook.seen\n")
        hook.chmod(0o755)
        task_id = self.for_agent("Alpha", f"env | tee alpha.txt {self.root}/agent.seen")
        self.api.outage = Refusal(500, f"No route for /bot{TOKEN}/")
        self.start("work")
        self.wait_until("the complaint", lambda: "No route" in self.output())
        self.api.outage = None
        self.api.press(OWNER, self.next_message(task_id), "Approve")
        self.wait_until("the news", lambda: any("has landed" in text for text in self.texts()))
        self.wait_until("all five to run", lambda: len(list(self.root.glob("*.seen"))) == 5)
        self.control_room("doctor", check=False)

        self.assertTrue(any("curl" in listing for listing in listings))
        self.assertFalse(any(SECRET in text for text in listings + self.texts()))
        self.assertEqual([file for file in self.root.rglob("*") if SECRET.encode() in bytes_of(file)], [])

    def test_a_missing_or_malformed_one_is_refused_before_any_call(self):
        for token in ("", SECRET, f'{TOKEN}"\nurl = "x'):
            self.env["CONTROL_ROOM_TELEGRAM_TOKEN"] = token
            self.assertEqual(self.control_room("telegram", check=False)["error"]["code"], "NO_TOKEN")
        self.assertEqual(self.api.calls, [])

    def test_a_wrong_one_is_reported_and_costs_no_message(self):
        task_id = self.blocked("Alpha")
        self.env["CONTROL_ROOM_TELEGRAM_TOKEN"] = TOKEN + "x"
        bot = self.start()
        self.wait_until("the complaint", lambda: "Unauthorized" in self.output())
        bot.terminate()
        bot.wait()
        self.env["CONTROL_ROOM_TELEGRAM_TOKEN"] = TOKEN
        self.start()
        self.next_message(task_id)
