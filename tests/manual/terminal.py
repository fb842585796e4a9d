"""A program on a pseudo-terminal of its own, to type at and read from."""

import contextlib
import os
import re
import select
import signal
import subprocess
import time

PATIENCE = 30  # seconds; only a failing test waits this long


class Terminal:
    def __init__(self, command, folder, env):
        self._screen, device = os.openpty()
        self._unread = b""
        # A session's leader takes the first terminal that it opens as its own, which Ctrl-C needs.
        self._process = subprocess.Popen(["sh", "-c", 'exec "$@" <>"$0"', os.ttyname(device), *command], cwd=folder,
                                         env={"COLUMNS": "200", "LINES": "100"} | env, start_new_session=True,
                                         stdin=device, stdout=device, stderr=device)
        os.close(device)

    def type(self, keys):
        os.write(self._screen, keys.encode())

    def read_until(self, pattern):
        """Returns the match, whose `string` is all that was unread. What follows the match stays unread."""
        deadline = time.monotonic() + PATIENCE
        while not (match := re.search(pattern, self._text())):
            if not self._read(deadline):
                raise AssertionError(f"it ended without showing {pattern!r}:\n{self._text()!r}")
        self._unread = match.string[match.end():].encode(errors="surrogateescape")
        return match

    def finish(self):
        """Waits for the program to end, and returns its exit status and what was still unread."""
        deadline = time.monotonic() + PATIENCE
        while self._read(deadline):
            pass
        return self._process.wait(PATIENCE), self._text()

    def close(self):
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        os.close(self._screen)

    def _text(self):
        return self._unread.decode(errors="surrogateescape").replace("\r\n", "\n")

    def _read(self, deadline):
        if not select.select([self._screen], [], [], max(0, deadline - time.monotonic()))[0]:
            raise AssertionError(f"timed out, with this on the terminal:\n{self._text()!r}")
        try:
            data = os.read(self._screen, 65536)
        except OSError:  # how Linux says that the other side has closed
            return False
        self._unread += data
        return bool(data)
