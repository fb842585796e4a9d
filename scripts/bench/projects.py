"""Throwaway projects of any size."""

import hashlib
import json
import os
import random
import sqlite3
import subprocess
import time
from pathlib import Path

from timing import BINARY, GIT, ask, elapsed, keys, run


def make_project(folder: Path, file_count: int, commit_count: int = 1) -> list[Path]:
    """Makes and enters a project with twenty files to a folder, three folders deep."""
    chooser = random.Random(file_count)
    files = [folder / f"part{n // 1000}" / f"module{n // 20 % 50}" / f"file{n}.txt" for n in range(file_count)]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{file.name}\n" * int(chooser.lognormvariate(4, 1) + 1))
    os.chdir(folder)
    run(GIT, "init", "--initial-branch=main")
    write_commits(commit_count - 1)
    ask("init")
    time.sleep(1.1)  # Git re-reads every file that is no older than the index
    run(GIT, "add", "--all")
    run(GIT, "commit", "-m", "Begin")
    run(GIT, "gc")
    os.sync()
    return files


def write_commits(count: int) -> None:
    stream = "".join(f"commit refs/heads/main\ncommitter Bench <bench@example.invalid> {10**9 + n} +0000\n"
                     f"data 4\nEdit\nM 644 inline notes/{n % 100}\ndata {len(str(n))}\n{n}\n" for n in range(count))
    subprocess.run([GIT, "fast-import", "--quiet"], input=stream, text=True, check=True)


def new_task() -> str:
    return str(ask("register", "--thread-id", next(keys), "--name", "A task")["taskId"])


def write_history(folder: Path, task_count: int, queued_count: int, event_count: int) -> None:
    """Fills a project by way of the Node program's format, which is stable and quick to write.

    The queued tasks form one dependency chain behind a planning task, so a settlement has nothing to start.
    """
    state = Path(os.environ["CODEX_HOME"], "control-room/projects", hashlib.sha256(bytes(folder)).hexdigest()[:24])
    for file in state.iterdir():
        file.unlink()
    database = sqlite3.connect(state / "state.sqlite")
    database.executescript("""
        PRAGMA user_version = 14;
        CREATE TABLE projects(project_root, coordinator_thread_id, base_branch, next_task_number);
        CREATE TABLE tasks(task_number, semantic_name, thread_id, state, queue_position, blocked_from_state,
            awaiting_user, workspace_mode, base_commit, approved_commit, integrated_commit, worktree_path);
        CREATE TABLE task_exclusions(thread_id, reason, created_at);
        CREATE TABLE dependencies(task_id, depends_on_id);
        CREATE TABLE events(sequence, event_key, task_id, kind, payload_json, created_at, processed_at, result_json);
    """)
    database.execute("INSERT INTO projects VALUES(?, NULL, 'main', ?)", (str(folder), task_count + 1))
    for n in range(1, task_count + 1):
        task_state = "PLANNING" if n == 1 else "QUEUED" if n <= queued_count + 1 else "DONE"
        database.execute("INSERT INTO tasks(task_number, semantic_name, thread_id, state, queue_position) "
                         "VALUES(?, ?, ?, ?, ?)", (n, f"Task number {n}", f"thread-{n}", task_state, n))
        if task_state == "QUEUED":
            database.execute("INSERT INTO dependencies VALUES(?, ?)", (f"T{n:04}", f"T{n - 1:04}"))
    result = json.dumps({"action": "ENQUEUED", "task": "x" * 500})
    database.executemany("INSERT INTO events VALUES(?, ?, ?, 'ENQUEUE_REQUESTED', '{}', 'then', 'then', ?)",
                         ((n, f"old-{n}", f"T{n % task_count + 1:04}", result) for n in range(event_count)))
    database.commit()
    database.close()
    elapsed([BINARY, "settle"])
