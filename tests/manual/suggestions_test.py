"""A mistyped command or option gets the nearest real one, and nothing is run."""

import re

from case import Case


class SuggestionsTest(Case):
    def assert_suggests(self, expected):
        for line, words in expected.items():
            done = self.execute("control-room", *line.split(), status=2)
            sentence = re.search(r"Did you mean (.*?)\?", done.stderr)
            self.assertEqual(re.findall("`(.*?)`", sentence[1]) if sentence else [], words, f"{line}: {done.stderr}")
            self.assertEqual(done.stdout, "")

    def test_commands(self):
        self.assert_suggests({"stauts": ["status"], "aprove T1": ["approve"], "enqueeue": ["enqueue"],
                              "QUEUE": ["queue"], "tele": ["telemetry", "telegram"], "int": ["init"],
                              "request-aprove": ["request-approve"], "help stauts": ["status"]})
        self.assertFalse((self.repo / "AGENTS.md").exists())

    def test_options_come_from_the_command_that_was_named(self):
        self.assert_suggests({"queue --wacth": ["--watch"], "run T1 --isolate": ["--isolated"],
                              "enqueue T2 --afer T4": ["--after"], "log --limt=3": ["--limit"],
                              "status --jsno": ["--json"], "status --wacth": [], "queue -all": ["--all"],
                              "approve --message x": ["--commit-message"]})

    def test_the_words_of_git_lead_to_ours(self):
        self.assert_suggests({"merge": ["approve"], "commit": ["approve"], "ls": ["queue"]})

    def test_nothing_is_suggested_for_a_distant_word(self):
        self.assert_suggests({"frobnicate": [], "x": [], "é" * 5000: [], "queue --frobnicate": []})

    def test_json_has_the_suggestion_in_its_hint(self):
        self.assertIn("Did you mean `status`?", self.control_room("stauts", status=2)["error"]["hint"])
