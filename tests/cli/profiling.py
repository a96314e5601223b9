"""What the tests of `profile` share."""
import re
import shutil
import subprocess
import tempfile
import unittest

from harness import CASES

SOLUTIONS = CASES / "profile"
TINY = ("forklift", "--size", "4x4", "--count", 20, "--seconds", 0.15)


def perf_works(**user):
    """Asks perf itself, so that a fault of gridmill's never makes a test skip."""
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user["user"])
        return bool(shutil.which("perf")) and not subprocess.run(
            ["perf", "record", "--no-buildid", "true"], cwd=folder, capture_output=True,
            **user).returncode


needs_perf = unittest.skipUnless(perf_works(), "perf is not installed, or may not sample here")


def first_row(text, heading):
    """The last cell of the first row of the table whose last column has this heading."""
    found = re.search(rf"  {heading}\n.*s  (\S.*)", text)
    return found[1] if found else text


def hottest_line(name):
    """FILE:LINE for the line that a solution marks."""
    lines = (SOLUTIONS / name).read_text().splitlines()
    return f"{name}:{next(n for n, line in enumerate(lines, 1) if 'the hottest line' in line)}"
