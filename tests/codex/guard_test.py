"""Who may edit the project, and when."""

import os

from agent import MENTAL_MODEL
from case import Case
from lab import wait_until
from scripted_model import add_file, patch_text, shell


def patch_in_shell(folder, name):
    return shell(f"cd {folder} && apply_patch <<'EOF'\n{patch_text(name)}EOF\n")


class EditGuard(Case):
    def assert_denied(self, thread, path, edit=None):
        output = self.model_does(thread, edit or add_file(path))
        self.assertFalse((self.lab.repo / path).exists())
        self.assertIn("blocked by PreToolUse hook", output)
        return output

    def assert_allowed(self, thread, path, edit=None):
        output = self.model_does(thread, edit or add_file(path))
        self.assertTrue((self.lab.repo / path).exists(), output)

    def test_a_thread_that_is_not_running_is_told_the_way_forward(self):
        self.occupy_checkout()
        self.assertIn("join", self.assert_denied(self.lab.new_thread(), "a.txt"))
        thread = self.planning("Alpha")
        self.assertIn("enqueue", self.assert_denied(thread, "a.txt").lower())
        (self.lab.repo / "sub").mkdir()
        self.assert_denied(thread, "sub/a.txt", patch_in_shell("sub", "a.txt"))
        thread.type("Enqueue")
        self.assertIn("T0002", self.assert_denied(thread, "a.txt"))

    def test_a_subagent_edits_only_when_its_parent_may(self):
        thread = self.planning("Alpha")
        message, _ = self.script(add_file("a.txt"))
        self.delegate(thread, message)
        self.assertFalse((self.lab.repo / "a.txt").exists())
        thread.type("Enqueue")
        self.delegate(thread, message)
        self.assertTrue((self.lab.repo / "a.txt").exists())

    def test_the_console_and_a_side_chat_never_edit(self):
        console = self.lab.new_thread()
        self.lab.control_room("init", "--control-room-thread", console.id)
        self.assert_denied(console, "a.txt")
        side_chat = self.in_review("Alpha").fork(threadSource="tui_side_chat")
        self.assertNotIn("control-room join", self.assert_denied(side_chat, "a.txt"), "a side chat cannot join")
        self.assert_state("T0001", "REVIEW")

    def test_each_task_keeps_to_its_own_workspace(self):
        shared, isolated = self.in_review("Alpha"), self.planning("Beta")
        self.model_does(isolated, MENTAL_MODEL, on="Run isolated now")
        worktree = self.lab.task("T0002")["workspacePath"]
        self.assertIn(worktree, self.assert_denied(isolated, "a.txt"))
        self.assert_denied(isolated, "a.txt", patch_in_shell(worktree, "../../../a.txt"))
        self.assert_denied(shared, f"{worktree}/a.txt")
        self.assert_allowed(isolated, f"{worktree}/a.txt")
        self.assert_allowed(isolated, f"{worktree}/b.txt", patch_in_shell(worktree, "b.txt"))

    def test_an_edit_in_review_returns_the_task_to_running(self):
        thread = self.in_review("Alpha")
        self.assert_allowed(thread, "a.txt")
        self.assert_state("T0001", "RUNNING")
        thread.wait_for_title("🔴 T0001 - Alpha")

    def test_excluded_threads_and_paths_outside_the_project_are_left_alone(self):
        thread = self.lab.new_thread()
        self.assert_allowed(thread, f"{self.lab.env['TMPDIR']}/notes.txt")
        self.model_does(thread, "leave --reason 'Asked to'")
        self.assert_allowed(thread, "a.txt")


class CancelInMidTurn(Case):
    def test_the_turn_and_its_command_are_stopped_before_the_next_task_starts(self):
        alpha, beta = self.in_review("Alpha"), self.waiting("Beta")
        pipe = os.path.join(self.lab.env["TMPDIR"], "pipe")
        os.mkfifo(pipe)
        reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
        self.addCleanup(os.close, reader)

        def read():
            """Empty once no process holds the pipe, and None while one does and is silent."""
            try:
                return os.read(reader, 1)
            except BlockingIOError:
                return None

        message, _ = self.script(shell(f"(printf x; sleep 60) > {pipe}", yield_time_ms=30000), add_file("late.txt"))
        turn = alpha.start(message)
        wait_until("the command to start", read)
        beta.turn_after(lambda: self.lab.control_room("cancel", "T0001"))
        self.assertEqual(alpha.finished(turn).status, "interrupted")
        self.assertEqual(read(), b"", "the canceled task's command is still running")
        self.assert_state("T0002", "REVIEW")
        self.assertEqual(self.lab.git("status", "--short"), "?? Beta.txt")

    def test_a_turn_that_a_brief_started_is_stopped_from_the_console(self):
        alpha, beta, console = self.planning("Alpha"), self.planning("Beta"), self.lab.new_thread()
        self.lab.control_room("init", "--control-room-thread", console.id)
        self.script(add_file("early.txt"), shell("sleep 60", yield_time_ms=30000), on="T0001 is running")
        self.lab.control_room("run", "T0001")
        wait_until("the first edit", (self.lab.repo / "early.txt").exists)
        beta.type("Enqueue")
        beta.turn_after(lambda: self.model_does(console, "cancel T0001", on="Stop the first task"))
        self.assertEqual(alpha.finished(alpha.turn_ids()[-1]).status, "interrupted")
        self.assertEqual(self.lab.git("status", "--short"), "?? Beta.txt")


class CancelWithoutTheSharedSocket(Case):
    shared = False

    def cancel_in_mid_turn(self, *steps):
        thread = self.in_review("Alpha")
        self.lab.control_room("add", "By hand")
        self.lab.control_room("enqueue", "T0002")
        turn, go_on = self.hold_turn(thread, *steps)
        self.lab.control_room("cancel", "T0001")
        self.assert_state("T0002", "QUEUED")
        self.assertIn("T0001", self.lab.task("T0002")["waitingOn"])
        return thread, turn, go_on

    def test_the_next_task_waits_for_the_turn_to_end(self):
        thread, turn, go_on = self.cancel_in_mid_turn(add_file("late.txt"))
        go_on.set()
        self.assertIn("blocked by PreToolUse hook", thread.finished(turn).requests[-1].last_output)
        wait_until("the next task to start", lambda: self.lab.task("T0002")["state"] == "RUNNING")
        self.assertEqual(self.lab.git("status", "--short"), "")

    def test_the_wait_ends_when_codex_is_killed(self):
        self.cancel_in_mid_turn()
        self.lab.kill_codex()
        wait_until("the next task to start", lambda: self.lab.control_room("settle")["queue"][0]["state"] == "RUNNING")
