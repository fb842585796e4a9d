"""Every example in `help COMMAND` works as it is written, in a project that is ready for it."""

import re
import shlex

from case import SOURCE, Case, add_tests

# What makes the project ready, after T1 to T3 have been added. Anything else finds T3 running.
QUEUED = ["run T2", "enqueue T1", "enqueue T3"]
APPROVED = ["run T3", "request-approve T3 --event-key k --user-request-id u -m 'Add a file'", "process"]
READY = {
    "enqueue": ["run T2", "enqueue T1"],
    "plan": QUEUED,
    "move": QUEUED,
    "depend": QUEUED,
    "leave": [],
    "run": [],
    "rework": ["run T3", "review T3"],
    "diff": ["run T3", "review T3"],
    "resume": ["run T3", "block T3 --reason Waiting"],
    "reopen": ["cancel T3"],
    "check": ["run T3", "config set check.test true"],
    "approve": ["run T3", "review T3 -m 'Add a file'", "run T2 --isolated"],
    "commit-approved": APPROVED,
    "recover-commit": APPROVED,
    "docs": ["run T3", "approve T3 -m 'Add a file'"],
    "model": ["model T3 --current-state a --desired-outcome a --approach a --affected-areas a --invariants a "
              "--non-goals a --verification a"],
    "forget": ["remember --kind lesson One", "remember --kind lesson Two"],
    "doctor": ["install"],
    "notify": ["config set notify true"],
}
# Each of these examples needs a project of its own.
EXCLUSIVE = {"run", "approve", "join"}
# These need Codex, Telegram, an agent's request or a conflict, so they get only as far as saying so.
REFUSED = {
    "import": "codex app-server",
    "telegram": "CONTROL_ROOM_TELEGRAM_TOKEN",
    "permit": "request",
    "resolve": "conflict",
}
# These go on until they are stopped. Each has the words that show that it began.
ENDLESS = {"serve": "The board is at", "--follow": "T0003", "--watch": "T0003", "work --jobs": "."}


def group_examples():
    """From the reference, which another test holds equal to the command table."""
    groups = {}
    for line in re.findall(r"(?m)^control-room (.*)", (SOURCE / "references/commands.md").read_text()):
        command = line.split()[0]
        name = command.replace("-", "_")
        groups.setdefault(f"{name}_{len(groups)}" if command in EXCLUSIVE else name, []).append(line)
    return groups


class HelpExamplesTest(Case):
    def check_examples(self, *lines):
        command = lines[0].split()[0]
        self.write("docs/specs/audit.md", "# Audit log\n")
        self.set_up_project()
        if command == "init":
            self.git("branch", "trunk")
        else:
            for name in ("First", "Second", "Third"):
                self.add(name)
            for line in READY.get(command, ["run T3"]):
                self.text(*shlex.split(line))
        if command == "undo":
            self.write("audit.txt")
            self.text("approve", "T3", "-m", "Add a file")
        if command == "join":
            self.env["CODEX_THREAD_ID"] = "019a"

        explanation = self.text("help", command)
        for line in lines:
            self.assertIn(f"  control-room {line}\n", explanation)
            began = next((words for sign, words in ENDLESS.items() if sign in line), None)
            if began:
                port = " --port 0" if command == "serve" else ""
                terminal = self.open_terminal("sh", "-c", f"exec control-room {line}{port}")
                self.assertNotIn("error", terminal.read_until(f"{began}.*\n").string)
                terminal.type("\x03")
                terminal.finish()
            elif command in REFUSED:
                self.assertIn(REFUSED[command], self.execute("sh", "-c", f"control-room {line}", status=1).stderr)
            else:
                self.execute("sh", "-c", f"control-room {line}")


add_tests(HelpExamplesTest, HelpExamplesTest.check_examples, group_examples())
