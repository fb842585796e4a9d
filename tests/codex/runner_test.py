"""The built-in agent's thread: its bounds, its later turns, and its end."""

import time

from agent import control_room
from lab import Thread, wait_until
from scripted_model import printed, say, shell
from unattended import OUTSIDE_SANDBOX, UnattendedCase, endless_command


class Bounds:
    def test_an_agent_knows_its_task_stays_in_its_worktree_and_cannot_approve(self):
        lab, seen, refusals = self.lab, {}, []
        lab.control_room("add", "By hand")
        lab.control_room("run", "T0001")
        (lab.repo / "by-hand.txt").write_text("ready\n")
        lab.control_room("review", "T0001", "-m", "Add a file by hand")
        # A user's own default must not widen a run that nobody watches.
        config = lab.codex_home / "config.toml"
        config.write_text(config.read_text().replace('"workspace-write"', '"danger-full-access"'))

        def probe(request):
            seen["bound"] = lab.task("T0002")["threadId"] == request.thread
            seen["folder"] = printed((yield shell("pwd"))).strip()
            seen["own"] = (yield from control_room("status"))["task"]["taskId"]
            yield shell(f"touch inside {lab.repo}/outside {lab.home}/outside; git branch escaped")
            for command in ("approve -m 'Land it'", "approve T0001", "review -m 'Land it'", "cancel T0001",
                            "add Extra", "permit --request 0"):
                refusals.append((yield shell(f"control-room {command} --json")))

        task_id, _ = self.add("Alpha", probe)
        self.work_until_idle()
        self.wait_for_need(task_id, "review")
        self.assertEqual(seen, {"bound": True, "folder": str(self.worktree(task_id)), "own": task_id})
        self.assertEqual(list(lab.root.rglob("outside")), [])
        self.assertTrue((self.worktree(task_id) / "inside").exists())
        self.assertEqual(lab.git("branch", "--list", "escaped"), "")
        for output in refusals:
            self.assertIn("NOT_PERMITTED", output)
        # Nor can it later, with its thread open in Codex, in a turn that the user did not type.
        thread = Thread(lab, lab.task(task_id)["threadId"])
        thread.call("thread/resume")
        message, replies = self.script(f"approve {task_id}")
        thread.queued(message)
        self.assert_refused(replies[0], "NOT_PERMITTED", "NOT_TYPED_BY_USER")
        self.assert_state(task_id, "REVIEW")
        self.assert_state("T0001", "REVIEW")
        self.assertEqual(lab.git("log", "-1", "--format=%s"), "Set up")


class WithHooks(Bounds, UnattendedCase):
    hooks = True


class WithoutHooks(Bounds, UnattendedCase):
    hooks = False


class Conversation(UnattendedCase):
    def test_an_answer_and_a_change_request_continue_it(self):
        def ask(_request):
            yield from control_room("ask --question 'Tabs or spaces?'")
            yield say("I need to know.")

        def revise(_request):
            yield shell("echo revised > Alpha.txt")
            yield say("Revised it.\nSubject: Add the revised file")

        task_id, turns = self.add("Alpha", ask, None, revise)
        self.start_runner()
        self.assertEqual(self.wait_for_need(task_id, "answer")["text"], "Tabs or spaces?")
        self.lab.control_room("rework", task_id, "--summary", "Spaces, please")
        self.wait_for_need(task_id, "review")
        self.lab.control_room("rework", task_id, "--summary", "Approve of nothing but 'revised'")
        self.assertEqual(self.wait_for_need(task_id, "review")["text"], "Revised it.")

        self.assertIn("Spaces, please", turns[1].prompt)
        self.assertIn("Approve of nothing but 'revised'", turns[2].prompt)
        self.assertEqual({turn.thread for turn in turns}, {self.lab.task(task_id)["threadId"]})
        self.assertIn("Wrote Alpha.", "".join(turns[2].messages("assistant")))
        self.assertIn("echo revised", self.output_of(task_id))
        self.lab.control_room("approve", task_id)
        self.assertEqual(self.lab.git("show", "main:Alpha.txt"), "revised")
        Thread(self.lab, turns[0].thread).wait_for_title(f"🟢 {task_id} - Alpha")

    def test_its_history_is_kept_while_the_user_has_it_open_in_codex(self):
        task_id, turns = self.add("Alpha", None, None)
        self.work_until_idle()
        Thread(self.lab, turns[0].thread).call("thread/resume")
        self.lab.control_room("rework", task_id, "--summary", "Once more")
        self.work_until_idle()
        self.wait_for_need(task_id, "review")
        self.assertIn("Wrote Alpha.", "".join(turns[1].messages("assistant")))
        self.assertEqual(self.lab.task(task_id)["threadId"], turns[1].thread)

    def test_a_turn_that_fails_blocks_its_task_alone(self):
        self.lab.model.refused_prompt = "Produce Alpha"
        failing, _ = self.add("Alpha")
        other, _ = self.add("Beta")
        self.work_until_idle()
        self.assertIn("The model is out of order", self.wait_for_need(failing, "unblock")["text"])
        self.wait_for_need(other, "review")


class Outages(UnattendedCase):
    def work_through(self, status, error, headers=None):
        """Returns what the user was told."""
        self.lab.model.outages.append((status, error, headers or {}))
        tasks = [self.add(name)[0] for name in ("Alpha", "Beta")]
        told = self.lab.run("control-room", "work", "--until-idle")
        self.assertEqual(told.count("met an outage"), 1, told)
        self.assertEqual([self.lab.task(task)["state"] for task in tasks], ["REVIEW", "REVIEW"])
        return told

    def test_a_usage_limit_pauses_the_agent_until_its_reset_time(self):
        resets = int(time.time()) + 8
        headers = {"x-codex-primary-used-percent": 100, "x-codex-primary-window-minutes": 300,
                   "x-codex-primary-reset-at": resets}
        told = self.work_through(429, {"type": "usage_limit_reached", "resets_at": resets}, headers)
        self.assertIn("the agent codex is paused until", told)
        self.assertGreaterEqual(time.time(), resets)

    def test_an_overload(self):
        self.work_through(503, {"code": "server_is_overloaded", "message": "Busy"})

    def test_an_expired_login(self):
        self.work_through(401, {"code": "token_expired", "message": "Log in again"})

    def test_a_lost_connection(self):
        self.work_through(None, {})


class Stopping(UnattendedCase):
    def start_two_endless_commands(self):
        """Codex holds one in its sandbox, and the other only by a session of its own."""

        def hang(_request):
            yield shell("echo kept > early.txt; sleep 600; touch outlived", yield_time_ms=250)
            yield endless_command(**OUTSIDE_SANDBOX)

        task_id, _ = self.add("Alpha", hang)
        runner = self.start_runner()
        self.permit(task_id)
        self.wait_for_endless_commands(2)
        return task_id, runner

    def test_cancel_ends_the_agent_and_its_commands_and_keeps_the_work(self):
        task_id, runner = self.start_two_endless_commands()
        self.lab.control_room("cancel", task_id)
        self.assert_agents_end()
        wait_until("the cancellation", lambda: self.lab.task(task_id)["state"] == "CANCELED")
        self.assertEqual((self.worktree(task_id) / "early.txt").read_text(), "kept\n")
        self.assertIsNone(runner.poll())

    def test_a_killed_runner_leaves_no_command_outside_the_sandbox(self):
        _, runner = self.start_two_endless_commands()
        runner.kill()
        self.assert_agents_end()

    def test_a_command_does_not_outlive_its_turn(self):
        def leave_running(_request):
            yield shell("sleep 600", yield_time_ms=250)
            self.wait_for_endless_commands()

        task_id, _ = self.add("Alpha", leave_running)
        self.work_until_idle()
        self.wait_for_need(task_id, "review")
        self.assert_agents_end()
