"""Runs the built program, which $GRIDMILL names."""
import os
import pathlib
import subprocess
import tempfile
import unittest

GRIDMILL = os.path.abspath(os.environ["GRIDMILL"])
TESTS = pathlib.Path(__file__).resolve().parent.parent
CASES = TESTS / "cases"


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def gridmill(self, *args, stdin=b"", status=0, **options):
        """Runs in a fresh folder, checks the exit status, and returns the process as text."""
        options = {"cwd": self.folder, "stdout": subprocess.PIPE, "timeout": 600, **options}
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
