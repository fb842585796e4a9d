"""The `sh` and `console` blocks of the manual are run, page by page and in order."""

import os
import re

from case import SOURCE, Case, add_tests
from pages import PAGES, list_examples, split_transcript, to_pattern

# commands.md has the examples of help_examples_test.py, and board.md has its own test below.
PLAIN_PAGES = [page for page in PAGES if list_examples(page) and page.name not in ("commands.md", "board.md")]


class PageExamplesTest(Case):
    def prepare(self, blocks):
        """A page begins with whatever it does not make for itself."""
        text = "".join(text for _, text in blocks)
        if "control-room init" in text:
            return
        self.set_up_project()
        self.text("config", "set", "agent.codex", "echo done > audit.txt")
        if "control-room add" not in text:
            self.add("First")
            self.add("Second")
            self.write("audit.txt", folder=self.start("Third")[1])

    def check_page(self, page):
        blocks = list_examples(page)
        self.prepare(blocks)
        for language, text in blocks:
            if language == "console":
                for command, shown in split_transcript(text):
                    printed = self.execute("bash", "-ec", command).stdout
                    if shown:  # a page may leave a command's output out
                        self.assertRegex(printed, rf"\A{to_pattern(shown)}\Z", command)
            elif scripts := re.findall(r"(?m)^scripts/\S+", text):
                # These build the program and install packages, so they are only looked for.
                self.assertEqual([script for script in scripts if not os.access(SOURCE / script, os.X_OK)], [])
            elif "control-room serve" in text:
                self.text("config", "set", "agent.codex", "echo done > export.csv")
                script = text.replace("control-room serve", "control-room serve --port 0")
                self.open_terminal("bash", "-ec", script).read_until("is ready for review")
            else:
                self.execute("bash", "-ec", text)

    def test_board(self):
        """The port is a free one, and real values take the place of each …."""
        blocks = list_examples(SOURCE / "references/board.md")
        self.prepare(blocks)
        (_, opening), (_, phone), (_, approval) = blocks
        [(command, shown)] = split_transcript(opening)
        self.open_terminal("sh", "-c", f"{command} --port 0").read_until(to_pattern(shown.replace("8787", "…")))

        token = "a-token-of-sixteen-or-more"
        phone = phone.replace("…", token).replace("control-room serve", "control-room serve --port 0")
        terminal = self.open_terminal("bash", "-ec", f"tailscale() {{ :; }}\n{phone}wait")
        port = terminal.read_until(r"127\.0\.0\.1:(\d+)\D")[1]
        tree = self.control_room("diff", "T3")["tree"]
        approval = re.sub(r"\w+…", tree, approval).replace("8787", port)
        self.execute("bash", "-ec", approval, CONTROL_ROOM_TOKEN=token)
        self.assertEqual(self.git("log", "-1", "--format=%s", "main"), "Add an audit log")


add_tests(PageExamplesTest, PageExamplesTest.check_page, {page.stem.lower(): [page] for page in PLAIN_PAGES})
