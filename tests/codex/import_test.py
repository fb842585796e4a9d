"""`import`, on threads that Codex made itself."""

import uuid

from case import Case
from lab import Thread
from scripted_model import say


class Import(Case):
    def thread_in(self, folder, *messages):
        folder.mkdir(parents=True, exist_ok=True)
        thread = Thread(self.lab, self.lab.client.call("thread/start", cwd=str(folder))["thread"]["id"])
        for message in messages:
            thread.type(message)
        return thread

    def listed(self):
        threads = self.lab.control_room("import")["threads"]
        by_id = {thread["threadId"]: thread for thread in threads}
        self.assertEqual(len(by_id), len(threads))
        return by_id

    def test_it_lists_this_repositorys_threads_and_registers_the_picked_ones_once(self):
        lab = self.lab

        def answer(_request):
            yield say("There are seven zebras.")

        lab.model.on("Count the zebras", answer)
        lab.model.refused_prompt = "Do the impossible"
        done = self.thread_in(lab.repo, "Survey the animals", "Count the zebras")
        failed = self.thread_in(lab.repo / "src/deep", "Do the impossible")
        stopped, parent = self.thread_in(lab.repo), self.thread_in(lab.repo)
        turn, _ = self.hold_turn(stopped)
        stopped.call("turn/interrupt", turnId=turn)
        stopped.finished(turn)
        self.delegate(parent, "Count the zebras again", saying="Get help")
        for other in (lab.root / "repo-2", lab.repo / "nested"):
            lab.git("init", str(other))
            foreign = self.thread_in(other, "Elsewhere")
        history, calls = lab.control_room("log"), len(lab.model.requests)

        threads = self.listed()
        self.assertEqual({key: (each["request"], each["result"], each["outcome"]) for key, each in threads.items()}, {
            done.id: ("Count the zebras", "There are seven zebras.", "completed"),
            failed.id: ("Do the impossible", None, "failed"),
            stopped.id: ("Think hard", None, "interrupted"),
            parent.id: ("Get help", "ok", "completed")})
        [child] = threads[parent.id]["subagents"]
        self.assertEqual((child["request"], child["result"]), ("Count the zebras again", "There are seven zebras."))
        self.assertIn("There are seven zebras.", lab.run("control-room", "import"))
        for refused in (child["threadId"], foreign.id):
            self.assert_refused(lab.control_room("import", done.id, refused, check=False), "UNKNOWN_THREAD")
        self.assertEqual(lab.control_room("log"), history)

        first = lab.control_room("import", done.id[-8:], done.id)["imported"]
        again = lab.control_room("import", failed.id, done.id)["imported"]
        self.assertEqual([(each["task"]["taskId"], each["created"]) for each in first + again],
                         [("T0001", True), ("T0001", False), ("T0002", True), ("T0001", False)])
        self.assertEqual({key: each["taskId"] for key, each in self.listed().items() if each["taskId"]},
                         {done.id: "T0001", failed.id: "T0002"})
        done.wait_for_title("⚪️ T0001 - Survey the animals")
        self.assertEqual(len(lab.model.requests), calls)
        self.assertTrue(lab.has_stored("Survey the animals"))
        self.assertFalse(lab.has_stored("zebras"))

    def test_it_reads_every_page_with_no_server_running(self):
        """Copies of one real thread's file cost far less than a turn each."""
        original = self.thread_in(self.lab.repo, "Survey the animals")
        self.lab.stop_codex()
        [file] = (self.lab.codex_home / "sessions").rglob("*.jsonl")
        copies = [str(uuid.uuid4()) for _ in range(120)]
        for number, copy in enumerate(copies):
            folder = self.lab.codex_home / "sessions/2025/01/01"
            folder.mkdir(parents=True, exist_ok=True)
            name = f"rollout-2025-01-01T00-{number // 60:02}-{number % 60:02}-{copy}.jsonl"
            (folder / name).write_text(file.read_text().replace(original.id, copy))
        self.assertEqual(set(self.listed()), {original.id, *copies})
        self.assertFalse(self.lab.socket.exists())
