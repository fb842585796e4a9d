"""Ctrl-C on a real terminal."""

import sys

from case import Case

# Like lint-staged, it hides a file while it works, and on Ctrl-C takes a moment to put it back.
HOOK = """
import os, signal, termios, time
os.rename("a.txt", os.path.expanduser("~/hidden"))
screen = os.open("/dev/tty", os.O_RDWR)
try:
    os.write(screen, b"working\\n")
    signal.pause()
except KeyboardInterrupt:
    while termios.tcgetattr(screen)[3] & termios.ISIG:
        time.sleep(0.01)
    os.write(screen, b"cleaning up\\n")
    os.read(screen, 100)
    os.rename(os.path.expanduser("~/hidden"), "a.txt")
    raise SystemExit(1)
"""


class InterruptTest(Case):
    def test_a_second_ctrl_c_does_not_cut_a_hooks_cleanup_short(self):
        self.set_up_project()
        work = self.write("a.txt", folder=self.start("Slow")[1])
        self.write(".git/hooks/pre-commit", f"#!{sys.executable}{HOOK}").chmod(0o755)
        terminal = self.open_terminal("sh", "-c", "trap : INT; control-room approve T1 -m 'Add a file'; stty -a")
        terminal.read_until("working")
        terminal.type("\x03")
        terminal.read_until("cleaning up")
        terminal.type("\x03\n")
        shown = terminal.finish()[1]
        self.assertTrue(work.exists())
        self.assertIn("withdrawn", shown)
        self.assertRegex(shown, r"\sisig\s")
