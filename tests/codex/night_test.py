"""A night's queue, from `work --jobs 3` to the base branch."""

from lab import wait_until
from scripted_model import add_file, shell
from unattended import OUTSIDE_SANDBOX, UnattendedCase, endless_command

CHECK = "if [ -e broken.txt ]; then echo 'broken.txt is in the' way; exit 1; fi"


class Night(UnattendedCase):
    def test_six_tasks_land_through_a_permission_a_failed_check_and_a_kill(self):
        lab = self.lab
        lab.control_room("config", "set", "check.sound", CHECK)
        outside = lab.home / "permitted"

        def ask(_request):
            yield shell(f"echo once >> {outside}", **OUTSIDE_SANDBOX)

        def spoil(_request):
            yield add_file("broken.txt")

        def mend(_request):
            yield shell("rm broken.txt")

        def hang(_request):
            yield add_file("early.txt")
            yield endless_command()

        def gather(_request):
            yield shell("cat Asker.txt Mender.txt > gathered.txt")

        asker, asked = self.add("Asker", ask)
        mender, mended = self.add("Mender", spoil, mend)
        sleeper, slept = self.add("Sleeper", hang, None)
        gatherer, gathered = self.add("Gatherer", gather, after=[asker, mender])
        follower, followed = self.add("Follower", after=[sleeper])
        last, finished = self.add("Last", after=[gatherer, follower])

        runner = self.start_runner("--jobs", "3")
        self.wait_for_endless_commands()
        self.wait_for_need(asker, "permission")
        report = self.wait_for_need(mender, "review")
        self.assertEqual((report["text"], report["commitMessage"]), ("Wrote Mender.", "Add Mender.txt"))
        self.assertIn("broken.txt is in the way", mended[1].prompt)
        self.assertFalse(outside.exists())
        self.permit(asker)
        wait_until("the permitted task's review", lambda: lab.task(asker)["state"] == "REVIEW")
        self.assertEqual(outside.read_text(), "once\n")

        self.wait_for_endless_commands()
        runner.kill()
        self.assert_agents_end()
        self.start_runner("--jobs", "3")
        self.wait_for_need(sleeper, "review")
        self.assertEqual(gathered + followed + finished, [], "review does not satisfy a dependency")
        self.assertEqual(lab.git("log", "-1", "--format=%s"), "Set up", "something landed without approval")

        for task_id in (asker, mender, sleeper, gatherer, follower, last):
            self.wait_for_need(task_id, "review")
            lab.control_room("approve", task_id)
            self.assert_state(task_id, "DONE")

        names = ["Asker", "Mender", "Sleeper", "Gatherer", "Follower", "Last"]
        self.assertEqual(lab.git("log", "--reverse", "--format=%s").split("\n")[2:],
                         [f"Add {name}.txt" for name in names])
        self.assertEqual(sorted(file.stem for file in lab.repo.glob("*.txt")), sorted(names + ["early", "gathered"]))
        self.assertEqual((lab.repo / "gathered.txt").read_text(), 2 * "written by the model\n")
        self.assertEqual(lab.git("status", "--short", "--branch"), "## main")
        turns = [asked, mended, slept, gathered, followed, finished]
        self.assertEqual([len(each) for each in turns], [1, 2, 2, 1, 1, 1])
        self.assertEqual(len({request.thread for each in turns for request in each}), 6, "one conversation a task")
        self.assert_agents_end()
