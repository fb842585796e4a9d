"""Real output of status, queue and settle fits references/schemas, and has no key that they leave out."""

import itertools
import json
import os
import shutil
import subprocess

from case import SOURCE, Case
from terminal import PATIENCE

SCHEMAS = SOURCE / "references/schemas"
FAULT = "fault: {error.json_path} {error.message:.200} {error.context!s:.600}\n"
MODEL = [f"--{field}=Some words" for field in
         "current-state desired-outcome approach affected-areas invariants non-goals verification".split()]
DECISION = ["--decision=One table", "--rationale=Simpler", "--confidence=low", "--impact=high", "--evidence=None"]


def forbid_other_keys(schema):
    return schema | {"additionalProperties": False} if "properties" in schema else schema


class SchemasTest(Case):
    def setUp(self):
        super().setUp()
        self.replies = []
        self.event_keys = itertools.count()

    def record(self, command, *arguments, **how):
        reply = self.control_room(command, *arguments, **how)
        self.replies.append((command, reply))
        return reply

    def request(self, command, task_id, *arguments, **how):
        self.text(command, task_id, f"--event-key=key-{next(self.event_keys)}", *arguments, **how)

    def settle(self, *task_ids):
        settled = self.record("settle")
        self.record("queue", "--all")
        for task_id in task_ids:
            self.record("status", task_id)
        return settled

    def approve(self, task_id, command="request-approve", *options):
        self.request(command, task_id, "--user-request-id=turn", "-m", "Change a file", *options)
        return self.settle(task_id)["completions"][0]

    def cancel(self, task_id):
        self.request("request-cancel", task_id, "--user-request-id=turn")
        return self.settle(task_id)

    def list_faults(self, replies, adapt=lambda schema: schema):
        """One run of the validator for all the replies, since it is slow to start."""
        folder = self.home / "schemas"
        for path in SCHEMAS.glob("*.json"):
            self.write(path.name, json.dumps(json.loads(path.read_text(), object_hook=adapt)), folder)
        self.write("all.json", json.dumps({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "items": {"properties": {name: {"$ref": f"{name}.json"} for name in ("status", "queue", "settle")}},
            # The validator checks only the schema that it is given against the draft.
            "$defs": {path.stem: json.loads(path.read_text()) for path in SCHEMAS.glob("*.json")}}), folder)
        self.assertTrue(shutil.which("jsonschema"), "Install python3-jsonschema.")
        # It keeps the caller's environment, where its own Python may need to find it.
        done = subprocess.run(["jsonschema", "--base-uri", f"{folder.as_uri()}/", folder / "all.json",
                               "--error-format", FAULT],
                              input=json.dumps([{command: reply} for command, reply in replies]), text=True,
                              env=os.environ | {"PYTHONWARNINGS": "ignore"}, capture_output=True, timeout=PATIENCE)
        faults = [line for line in done.stderr.splitlines() if line.startswith("fault: ")]
        self.assertEqual(done.returncode, 1 if faults else 0, done.stderr)
        return faults

    def assert_all_described(self, reached):
        """`reached` has the keys and values that the test set out to produce."""
        # stateCounts names every state, reached or not.
        output = json.dumps([reply | {"stateCounts": None} for _, reply in self.replies])
        self.assertEqual([word for word in reached.split() if f'"{word}"' not in output], [], "not reached")
        faults = self.list_faults(self.replies, forbid_other_keys)
        if faults:
            self.fail("references/schemas does not describe this:\n" + "\n".join(faults[:5]))

    def test_new_keys_are_allowed_and_wrong_values_are_not(self):
        self.set_up_project()
        self.start("Running")
        queue = self.control_room("queue")
        task = queue["queue"][0]
        newer = [("queue", queue | {"new": 1, "queue": [task | {"new": 1}]})]
        wrong = [("queue", queue | {"queue": [task | {"state": "ASLEEP"}]}),
                 ("queue", {"queue": []}),
                 ("status", self.control_room("status") | {"working": "no"}),
                 ("settle", self.control_room("settle") | {"activation": {"activated": True}})]
        self.assertEqual([fault.split()[1] for fault in self.list_faults(newer + wrong)],
                         ["$[1].queue.queue[0].state", "$[2].queue", "$[3].status.working", "$[4].settle.activation"])
        self.assertEqual(len(self.list_faults(newer, forbid_other_keys)), 2)

    def test_no_project_and_errors(self):
        self.record("status")
        for command in ("status", "queue", "settle"):
            self.record(command, folder=self.home, status=None)
            self.record(command, "--nonsense", status=2)
        self.record("queue", status=1)
        self.record("settle", status=1)
        self.text("init")
        self.record("status", "T9", status=1)
        self.request("request-enqueue", self.add("Before any commit"))
        self.settle("T1")
        self.approve("T1")
        self.record("status", folder=self.repo.rename(self.home / "moved"))
        self.assert_all_described("USAGE movedFrom QUEUE_EMPTY")

    def test_every_state_and_action(self):
        self.set_up_project()
        first, second, third = (self.add(name) for name in ("Première \"tâche\"", "Second", "Third"))
        for task_id in (first, second, third):
            self.request("request-enqueue", task_id)
        self.settle()
        self.request("request-enqueue", second)
        self.request("request-move", third, "--first")
        self.request("request-move", third, "--position=9")
        for command in ("request-dependency-add",) * 2 + ("request-dependency-remove",) * 2:
            self.request(command, second, "--depends-on", first)
        self.request("request-run-now", first)
        self.settle(first, second)
        for command in ("request-user-input", "request-user-response", "request-review", "request-rework"):
            self.request(command, first)
            self.request(command, first)
            self.settle(first)
        self.request("request-planning", third)
        self.request("request-dependency-add", second, "--depends-on", third)
        self.request("request-block", first, "--reason=No key")
        self.settle(first, third)
        self.text("resume", first)
        self.write("a.txt")
        self.request("request-approve-and-pause", first, "--user-request-id=turn", "-m", "Add a file")
        self.text("process")
        self.record("status", first)
        self.settle(first)
        self.cancel(third)
        self.approve(self.start("Nothing to land")[0])
        self.assert_all_described("PLANNING QUEUED RUNNING REVIEW APPROVED BLOCKED PAUSED DONE CANCELED REJECTED MOVED "
                                  "REENQUEUED DEPENDENCIES_PENDING ACTIVE_TASK_PRESENT noUncommittedChanges")

    def test_threads_and_their_notes(self):
        self.text("init", "--control-room-thread=console")
        self.commit()
        self.text("register", "--thread-id=worker", "--name=Audit log")
        self.text("register", "--thread-id=leaver", "--name=Only a question")
        self.text("exclude", "--thread-id=outsider", "--reason=Not code")
        self.text("card", "T1", "--goal=Log it", "--allow=src/**", "--forbid=*.lock", "--done-when=It works")
        self.request("request-enqueue", "T1")
        self.request("request-exclude", "T2", "--user-request-id=turn", "--reason=Asked")
        self.settle("T1")
        self.request("record-mental-model", "T1", *MODEL)
        self.request("record-decision", "T1", *DECISION, "--status=unresolved", "--uncertainty=Size")
        self.request("record-decision", "T1", *DECISION, "--status=active", "--supersedes=D001")
        for name in ("a.lock", "src/a.c"):
            self.write(name)
            self.request("request-review", "T1", "--summary=Done", "-m", "Log changes", CODEX_THREAD_ID="worker")
            self.settle("T1")
            self.request("request-rework", "T1", "--summary=Cover deletions")
            self.settle("T1")
        (self.repo / "a.lock").unlink()
        self.control_room("approve", "T1", "-m", "Log changes", CODEX_THREAD_ID="worker")
        for thread in ("console", "worker", "leaver", "outsider", "stranger"):
            self.record("status", "--thread-id", thread)
        self.assert_all_described("CONTROL_ROOM WORKER EXCLUDED UNREGISTERED briefPending superseded caller a.lock")

    def test_checks_conflicts_and_returned_approvals(self):
        self.set_up_project()
        self.text("config", "set", "check.test", "test ! -e broken")
        (first, here), (second, there) = self.start("First"), self.start("Second")
        self.write("both.txt", "mine\n", here)
        self.write("both.txt", "theirs\n", there)
        self.request("request-review", first)
        self.settle(first)
        broken = self.write("broken", "", here)
        self.assertIn("error", self.approve(first))
        broken.unlink()
        self.assertFalse(self.approve(first)["landing"]["checks"][0]["cached"])
        self.assertEqual(self.approve(second)["conflicts"], ["both.txt"])
        self.text("resume", second, status=None)
        self.request("request-review", second)
        self.settle(second)
        self.write("both.txt", "ours\n", there)
        self.text("check", second)
        self.assertTrue(self.approve(second)["landing"]["checks"][0]["cached"])

        third, worktree = self.start("Third")
        self.write("third.txt", folder=worktree)
        self.commit(worktree)
        self.write("base.txt")
        self.commit()
        self.text("config", "set", "check.test", "false")
        self.assertIn("error", self.approve(third))
        self.approve(third, "request-approve", "--skip-checks")

        fourth, worktree = self.start("Already on the base")
        for folder in (worktree, self.repo):
            self.write("same.txt", folder=folder)
        self.commit()
        self.assertTrue(self.approve(fourth)["alreadyCommitted"])
        self.assert_all_described("integrationConflict failure logPath overlaps taskIds savedCommits")

    def test_work_that_is_kept_or_lost(self):
        self.write(".gitignore", ".env\n")
        self.set_up_project()
        (dirty, first), (committed, second), (clean, third), (lost, fourth) = (self.start(name) for name in "ABCD")
        self.write("a.txt", folder=first)
        self.write("b.txt", folder=second)
        self.commit(second)
        self.write(".env", folder=third)
        for task_id in (dirty, committed, clean):
            self.cancel(task_id)
        self.request("request-review", lost)
        shutil.rmtree(fourth)
        self.settle(lost)

        self.write("tracked.txt")
        self.commit()
        for name in ("tracked.txt", "untracked.txt"):
            self.write(name, "mine\n")
        self.text("run", self.add("Shared"))
        for name in ("tracked.txt", "untracked.txt"):
            self.write(name, "edited by the task\n")
        self.approve("T5", "request-approve", "--include", "untracked.txt")
        late, worktree = self.start("Edited after its approval")
        self.write("c.txt", folder=worktree)
        self.write(".git/hooks/post-commit", "#!/bin/sh\necho late > late.txt\n").chmod(0o755)
        self.assertTrue(self.approve(late)["preserved"])
        self.assert_all_described("DIRTY_WORKSPACE TASK_COMMITS_PRESENT removed leftovers savedPreexisting "
                                  "savedUserFiles workspaceMissing missingWorkspaces workspaceProblem")

    def test_agents_and_long_lists(self):
        self.set_up_project()
        self.text("config", "set", "agent.writer", "for n in $(seq 201); do echo $n > $n.txt; done; "
                  f"control-room status $CONTROL_ROOM_TASK --json > {self.home}/during.json")
        self.request("request-enqueue", self.add("Many files", "--agent=writer", "--goal=Write them"))
        self.settle("T1")
        self.text("work", "--until-idle")
        self.replies.append(("status", json.loads((self.home / "during.json").read_text())))
        self.record("status", folder=self.repo / ".control-room/worktrees/T0001")
        self.assertEqual(self.approve("T1")["fileCount"], 201)
        self.text("config", "set", "setup", "false")
        self.request("request-run-isolated-now", self.add("Badly set up"))
        self.assertTrue(self.settle()["isolatedActivations"][0]["executionBrief"]["setupFailure"])
        self.git("switch", "--create", "elsewhere")
        self.request("request-enqueue", self.add("No checkout"))
        self.settle("T3")
        self.assert_all_described("agent WAITING_FOR_RUNNER WORKSPACE_UNAVAILABLE REVIEW")
