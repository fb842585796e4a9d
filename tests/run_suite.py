#!/usr/bin/env python3
"""Runs one folder of Python tests against the real binary. The folder has the class Case in case.py."""

import argparse
import importlib
import io
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True


def tests_in(suite):
    for test in suite:
        yield from tests_in(test) if isinstance(test, unittest.TestSuite) else [test]


def run_test(test):
    report = io.StringIO()
    passed = unittest.TextTestRunner(report).run(test).wasSuccessful()
    print(f"ok {test.id()}" if passed else f"FAILED {test.id()}\n{report.getvalue()}", flush=True)
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the control-room to test")
    parser.add_argument("suite", choices=["manual", "telegram"])
    parser.add_argument("-k", dest="words", action="append", help="run only the tests with this in their name")
    arguments = parser.parse_args()
    folder = str(Path(__file__).resolve().parent / arguments.suite)
    sys.path.insert(0, folder)
    importlib.import_module("case").Case.binary = arguments.binary.resolve()
    found = tests_in(unittest.defaultTestLoader.discover(folder, "*_test.py"))
    tests = [test for test in found if any(word in test.id() for word in arguments.words or [""])]
    # A test spends most of its time waiting for child processes.
    with ThreadPoolExecutor(4) as pool:
        passed = sum(pool.map(run_test, tests))
    print(f"{passed} of {len(tests)} tests passed.")
    return 0 if tests and passed == len(tests) else 1


if __name__ == "__main__":
    sys.exit(main())
