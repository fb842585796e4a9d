"""Usage: python3 scripts/bench BINARY [PART...]. Prints Markdown tables of medians."""

import os
import sys
import tempfile
from pathlib import Path

import growth
import services
import targets
import tour
import train

PARTS = {"startup": targets.startup, "hooks": targets.hooks, "knowledge": targets.knowledge,
         "approval": targets.approval, "untracked": targets.untracked, "scale": targets.scale,
         "commands": tour.everything, "growth": growth.growth, "runner": services.runner, "board": services.board,
         "train": train.train}

with tempfile.TemporaryDirectory() as name:
    scratch = Path(name).resolve()
    path = os.environ["PATH"]
    os.environ.clear()
    os.environ.update(PATH=path, HOME=str(scratch), CODEX_HOME=str(scratch / "codex"))
    (scratch / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@example.invalid\n[gc]\nauto = 0\n")
    for part in sys.argv[2:] or PARTS:
        PARTS[part](scratch)
    os.chdir("/")
