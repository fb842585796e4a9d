"""Two threads from `init` to DONE, in the sandbox."""

from case import Case
from scripted_model import shell


class Lifecycle:
    initialized = False

    def test_two_threads_reach_done_with_no_prompt_after_init(self):
        lab = self.lab
        lab.decision = "accept"
        setup = lab.new_thread().type("$control-room init")
        self.assertTrue(any(text.startswith("<skill>") for text in setup.requests[0].messages("user")))
        self.assertEqual(len(lab.prompts), 1)
        self.assertIn("control-room init", lab.prompts.pop()["command"])
        lab.decision = "decline"
        lab.commit_setup()

        alpha = self.planning("Alpha")
        alpha.wait_for_title("⚪️ T0001 - Alpha")
        self.assertIn("<!-- control-room:start -->", "".join(lab.model.requests[-1].messages("user")))
        # Were the sandbox off, the absence of prompts would prove nothing.
        self.model_does(alpha, shell(f"touch inside {lab.codex_home}/outside; git branch escaped"))
        (lab.repo / "inside").unlink()
        self.assertFalse((lab.codex_home / "outside").exists())
        self.assertEqual(lab.git("branch", "--list", "escaped"), "")

        alpha.type("Enqueue")
        alpha.wait_for_title("💪 T0001 - Alpha")
        beta = self.waiting("Beta")
        beta.wait_for_title("⭕️ ① T0002 - Beta")
        self.assertFalse((lab.repo / "Beta.txt").exists())

        beta.turn_after(lambda: alpha.type("Approve"))
        alpha.wait_for_title("🟢 T0001 - Alpha")
        beta.wait_for_title("💪 T0002 - Beta")
        beta.type("Approve")
        beta.wait_for_title("🟢 T0002 - Beta")

        self.assert_state("T0001", "DONE")
        self.assert_state("T0002", "DONE")
        self.assertEqual(lab.git("log", "-2", "--format=%s", "--name-only", "main").split("\n"),
                         ["Add Beta.txt", "", "Beta.txt", "Add Alpha.txt", "", "Alpha.txt"])
        self.assertEqual(lab.git("status", "--short", "--branch"), "## main")
        self.assertEqual(len(beta.turn_ids()), 4, "the request, Enqueue, one brief and Approve")
        self.assertEqual(lab.prompts, [])
        self.assertEqual(bool(lab.client.notifications("item/tool/call", alpha.id)), not self.hooks,
                         "the model renames and briefs threads only when there are no hooks")


class WithHooks(Lifecycle, Case):
    hooks = True


class WithoutHooks(Lifecycle, Case):
    hooks = False
