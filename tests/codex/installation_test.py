"""What `install` writes, as Codex reads it."""

import json
import shutil

from case import Case
from scripted_model import shell


class Installation(Case):
    hooks = False

    def decision(self, *command):
        rules = self.lab.codex_home / "rules/control-room.rules"
        verdict = self.lab.run("codex", "execpolicy", "check", "--rules", rules, "--resolve-host-executables", *command)
        return json.loads(verdict).get("decision")

    def hooks_check(self):
        checks = self.lab.control_room("doctor", check=False)["checks"]
        return next(check["status"] for check in checks if check["check"] == "hooks")

    def test_the_rule_allows_everyday_commands(self):
        for command in ("status", "join", "enqueue", "review", "approve", "settle", "request-cancel"):
            with self.subTest(command):
                self.assertEqual(self.decision("control-room", command, "--json"), "allow")
        self.assertEqual(self.decision(self.lab.bin / "control-room", "status"), "allow")

    def test_the_rule_leaves_out_what_needs_consent(self):
        # With `hook`, a model could make up the record of a typed turn.
        for command in ("init", "install", "uninstall", "clean", "config", "install-routing", "hook", "deliver"):
            with self.subTest(command):
                self.assertIsNone(self.decision("control-room", command))

    def test_the_rule_does_not_cover_another_file_of_that_name(self):
        other = shutil.copy(self.lab.bin / "control-room", self.lab.repo)
        self.assertIsNone(self.decision(other, "status"))

    def test_a_command_trapped_in_the_sandbox_says_how_to_run_it(self):
        output = self.model_does(self.lab.new_thread(), shell("control-room join 'Alpha' --json | cat"))
        self.assertIn("sandbox", output)
        self.assertEqual(self.lab.control_room("status")["nextTaskId"], "T0001")

    def test_trusting_the_hooks_is_left_to_the_user_and_doctor_knows(self):
        self.assertEqual({hook["eventName"]: hook["trustStatus"] for hook in self.lab.hooks()}, dict.fromkeys(
            ("sessionStart", "userPromptSubmit", "preToolUse", "stop", "interrupt", "sessionEnd"), "untrusted"))
        self.assertEqual(self.hooks_check(), "note")
        self.lab.trust_hooks()
        self.assertEqual(self.hooks_check(), "ok")
        self.lab.control_room("install")
        self.assertEqual({hook["trustStatus"] for hook in self.lab.hooks()}, {"trusted"})
