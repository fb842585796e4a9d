#!/usr/bin/env python3
"""Runs ControlRoom inside the real Codex, against a scripted model, with no network but loopback.

Exits 77 where that cannot be done, unless CI is `true`.
"""

import argparse
import ctypes
import fcntl
import importlib
import io
import multiprocessing
import os
import shutil
import socket
import struct
import subprocess
import sys
import unittest
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True

import measure  # noqa: E402
from lab import Lab  # noqa: E402

STAGE = "CONTROL_ROOM_TEST_ISOLATION"
SIOCSIFFLAGS, IFF_UP, PR_SET_CHILD_SUBREAPER = 0x8914, 1, 36


def give_up(reason):
    required = os.environ.get("CI") == "true"
    print(f"{'FAILED' if required else 'SKIPPED'}: the Codex tests cannot run here: {reason}", file=sys.stderr)
    sys.exit(1 if required else 77)


def require(what, command, **options):
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    except OSError as error:
        give_up(f"{what} ({error}).")
    if done.returncode:
        give_up(f"{what} ({done.stderr.strip()}).")


def restart(unshare_options, stage):
    require("no namespace can be made", ["unshare", *unshare_options, "true"])
    os.execvpe("unshare", ["unshare", *unshare_options, sys.executable, *sys.argv], os.environ | {STAGE: stage})


def isolate():
    """Starts this program again in a network namespace of its own."""
    if sys.platform != "linux":
        give_up("they need Linux's network namespaces.")
    stage = os.environ.get(STAGE)
    if stage is None:
        restart(["-n" if os.geteuid() == 0 else "-rn"], f"{os.geteuid()}:{os.getegid()}")
    if stage != "ready":
        user, group = stage.split(":")
        with socket.socket() as control:
            fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
        if user != "0":
            # Codex names a folder in /tmp after the user's ID, so it must not take us for root.
            restart([f"--map-user={user}", f"--map-group={group}"], "ready")


def adopt_orphans():
    """Whatever detaches itself becomes our child, so that a lab can wait for it."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def names_in(suite):
    for test in suite:
        yield from names_in(test) if isinstance(test, unittest.TestSuite) else [test.id()]


def run_test(name):
    report = io.StringIO()
    result = unittest.TextTestRunner(report).run(unittest.defaultTestLoader.loadTestsFromName(name))
    print(f"ok {name}" if result.wasSuccessful() else f"FAILED {name}\n{report.getvalue()}", flush=True)
    return result.wasSuccessful()


def run_tests(words):
    modules = sorted(file.stem for file in Path(__file__).parent.glob("*_test.py"))
    suites = [unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(name)) for name in modules]
    names = [name for name in names_in(suites) if any(word in name for word in words)]
    # A test spends most of its time waiting for Codex.
    with ProcessPoolExecutor(3, multiprocessing.get_context("fork"), adopt_orphans) as pool:
        passed = sum(pool.map(run_test, names))
    print(f"{passed} of {len(names)} tests passed.")
    return 0 if names and passed == len(names) else 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the control-room to test")
    parser.add_argument("codex", help="the codex that package.json pins")
    parser.add_argument("--measure", action="store_true", help="print what one task costs, and run no tests")
    parser.add_argument("-k", dest="words", action="append", help="run only the tests with this in their name")
    arguments = parser.parse_args()
    codex = shutil.which(arguments.codex)
    if not codex:
        give_up(f"there is no Codex at {arguments.codex}; `npm install` in tests/codex fetches it.")
    isolate()
    adopt_orphans()
    Lab.binary, Lab.codex = arguments.binary.resolve(), Path(codex).absolute()
    with Lab() as lab:
        require("Codex does not start", ["codex", "--version"], cwd=lab.repo, env=lab.env)
        require("Codex's sandbox does not work", ["codex", "sandbox", "--", "true"], cwd=lab.repo, env=lab.env)
    if arguments.measure:
        measure.report()
        return 0
    return run_tests(arguments.words or [""])


if __name__ == "__main__":
    sys.exit(main())
