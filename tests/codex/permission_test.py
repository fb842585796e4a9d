"""What an unattended Codex asks for, and what each answer does."""

from lab import wait_until
from scripted_model import add_file, shell
from unattended import OUTSIDE_SANDBOX, UnattendedCase


class Permissions(UnattendedCase):
    def test_each_request_is_shown_whole_and_answered_alone(self):
        lab = self.lab
        allowed, declined, touched = (lab.home / name for name in ("allowed.txt", "declined.txt", "touched"))

        def ask(_request):
            yield add_file(allowed)
            yield add_file(declined)
            yield shell(f"touch {touched}", **OUTSIDE_SANDBOX)

        task_id, _ = self.add("Alpha", ask)
        runner = self.start_runner("--until-idle")
        first = self.wait_for_need(task_id, "permission")["request"]
        self.assertEqual(first["kind"], "files")
        wait_until("the request in the runner's terminal", lambda: first["requestId"] in self.runner_output.read_text())
        for shown in (first["text"], lab.run("control-room", "inbox"), self.runner_output.read_text()):
            self.assertIn(str(allowed), shown)
            self.assertIn("written by the model", shown)
        self.assertFalse(allowed.exists())
        self.permit(task_id)

        self.wait_for_need(task_id, "permission")
        repeated = lab.control_room("permit", task_id, "--request", first["requestId"], check=False)
        self.assert_refused(repeated, "STALE_REQUEST")
        self.assertIn(str(declined), self.permit(task_id, "--decline")["text"])

        command = self.permit(task_id, "--decline")
        self.assertIn(f"touch {touched}", command["text"])
        self.assertEqual((command["kind"], command["folder"], command["reason"]),
                         ("command", str(self.worktree(task_id)), OUTSIDE_SANDBOX["justification"]))
        self.wait_for_need(task_id, "review")
        self.assertEqual(runner.wait(), 0)
        self.assertEqual([file.exists() for file in (allowed, declined, touched)], [True, False, False])

    def test_a_request_that_nobody_answers_is_declined(self):
        touched = self.lab.home / "touched"

        def ask(_request):
            yield shell(f"touch {touched}", **OUTSIDE_SANDBOX)

        self.lab.control_room("config", "set", "work.permission-timeout", "1")
        task_id, _ = self.add("Alpha", ask)
        self.work_until_idle()
        self.wait_for_need(task_id, "review")
        self.assertFalse(touched.exists())
        self.assertIn("PERMISSION_LAPSED", self.lab.run("control-room", "log", task_id, "--json"))

    def test_a_request_dies_with_its_runner(self):
        def ask(_request):
            yield shell(f"mktemp {self.lab.home}/ran-XXXXXX", **OUTSIDE_SANDBOX)

        task_id, _ = self.add("Alpha", ask, None)
        runner = self.start_runner()
        request = self.wait_for_need(task_id, "permission")["request"]
        runner.kill()
        self.assert_agents_end()
        late = self.lab.control_room("permit", task_id, "--request", request["requestId"], check=False)
        self.work_until_idle()
        self.wait_for_need(task_id, "review")
        self.assertEqual(list(self.lab.home.glob("ran-*")), [])
        self.assert_refused(late, "STALE_REQUEST")

    def test_a_reply_declines_a_request_and_reaches_the_agent(self):
        touched = self.lab.home / "touched"

        def ask(_request):
            yield shell(f"touch {touched}", **OUTSIDE_SANDBOX)

        task_id, _ = self.add("Alpha", ask, None)
        self.start_runner("--until-idle")
        self.wait_for_need(task_id, "permission")
        self.lab.control_room("rework", task_id, "--summary", "Do without it")
        self.wait_for_need(task_id, "review")
        self.assertFalse(touched.exists())
        self.assertIn("Turn 2", self.lab.run("control-room", "log", task_id, "--output"))

    def test_a_question_outlives_a_request(self):
        def ask(_request):
            yield shell("control-room ask --question 'Tabs or spaces?'")
            yield add_file(self.lab.home / "outside.txt")

        task_id, _ = self.add("Alpha", ask)
        runner = self.start_runner("--until-idle")
        wait_until("the request", lambda: "asks for permission" in self.runner_output.read_text())
        self.permit(task_id)
        self.assertEqual(runner.wait(), 0)
        self.assertEqual(self.wait_for_need(task_id, "answer")["text"], "Tabs or spaces?")
        self.assertNotIn("written by the model", self.lab.run("control-room", "log", task_id, "--json"))
