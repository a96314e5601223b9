"""Runs the built program, which $GRIDMILL names."""
import os
import pathlib
import shlex
import signal
import subprocess
import tempfile
import unittest

GRIDMILL = os.path.abspath(os.environ["GRIDMILL"])
TESTS = pathlib.Path(__file__).resolve().parent.parent
CASES = TESTS / "cases"
BUILDS = TESTS / "builds"  # scripts that stand in for other builds of gridmill


def heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits it as ignored


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def write(self, name, text):
        """Puts a file in the test's folder, and returns its name. A script is made executable."""
        (self.folder / name).write_text(text)
        if text.startswith("#!"):
            (self.folder / name).chmod(0o755)
        return name

    def gridmill(self, *args, stdin=b"", status=0, **options):
        """Runs in a fresh folder, checks the exit status, and returns the process as text."""
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "timeout": 300, **options}
        done = subprocess.run([GRIDMILL, *map(str, args)], stderr=subprocess.PIPE,
                              input=stdin.encode() if isinstance(stdin, str) else stdin, **options)
        done.stdout = (done.stdout or b"").decode(errors="replace")
        done.stderr = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, done.stdout[-2000:] + done.stderr[-2000:])
        return done


def planted(fault):
    """Options that run, in place of the program, one with a fault of tests/bench/planted.c."""
    return {"executable": os.environ["GRIDMILL_PLANTED"],
            "env": {**os.environ, "GRIDMILL_PLANT": fault}}


def planted_build(fault):
    """The same program as a solver."""
    return f"GRIDMILL_PLANT={fault} {shlex.quote(os.environ['GRIDMILL_PLANTED'])}"


def clocked(ns):
    """A solver whose every pass is said to take `ns`."""
    return f"NS={ns} {shlex.quote(str(BUILDS / 'clocked'))}"
