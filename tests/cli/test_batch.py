"""batch:COMMAND, and a user's own file at a git revision."""
import csv
import json
import os
import shlex
import shutil
import subprocess
import unittest

from harness import GRIDMILL
from solving import SOLUTIONS, SolutionTest

SOLVE = f"{shlex.quote(GRIDMILL)} solve"


class Batch(SolutionTest):
    def test_a_bare_list_may_end_as_windows_ends_a_line(self):
        self.assertIn("No fault", self.once("batch:printf '1 1 1 1\\r\\n'", instance='["S"]'))

    def bench(self, command, status):
        done = self.gridmill("bench", "light", "--size", "501x3", "--count", 50, "--solver",
                             f"batch:{command}", "--seconds", 0.01, "--budget", 0, "--threads", 1,
                             "--output", "csv", status=status)
        return next(row for row in csv.DictReader(done.stdout.splitlines())
                    if row["solver"].startswith("batch:"))

    def test_one_process_gets_every_instance_at_any_size(self):
        self.assertEqual(self.bench(f"tee -a input | {SOLVE} | tr -d '[]'", 0)["timing"], "batch")
        whole = self.gridmill("gen", "light", "--size", "501x3", "--count", 50).stdout
        self.assertIn(whole, (self.folder / "input").read_text())

    def test_no_latency_is_made_up(self):
        done = self.gridmill("bench", "light", "--size", "9x9", "--count", 5, "--latency",
                             "--solver", f"batch:{SOLVE}", "--seconds", 0.01, "--budget", 0,
                             "--threads", 1, "--output", "json")
        saved = json.loads(done.stdout)
        self.assertIn("gives no latency", " ".join(saved["warnings"]))
        slowest = {row["timing"]: row.get("slowest") for row in saved["rows"]
                   if row["role"] != "read"}
        self.assertTrue(slowest["warm"])
        self.assertFalse(slowest["batch"])

    def test_every_line_is_checked(self):
        for spoiler in "37s/.*/[1]/", "37d", "50d", "50p":
            with self.subTest(spoiler):
                self.assertIn("wrong answer", self.bench(f"{SOLVE} | sed '{spoiler}'", 1)["note"])

    def test_a_single_instance_may_have_no_other_line(self):
        self.check(0, {"batch:echo 16": "No fault"})
        self.check(1, {"batch:echo 16; echo 16": "more lines", "batch:exit 7": "status 7"})

    def test_a_nul_hides_nothing(self):
        for kind in "cmd", "batch":
            self.check(1, {rf"{kind}:printf '16\0junk'": "wrong answer"})
        self.check(0, {r"cmd:printf 'a\0print\n16'": "No fault"})


class Revisions(SolutionTest):
    def git(self, *args):
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        return subprocess.run(["git", *author, *args], cwd=self.folder / "mine", check=True,
                              env={**os.environ, "GIT_CONFIG_GLOBAL": os.devnull},
                              capture_output=True).stdout

    def setUp(self):
        """The first commit is right. The second spoils a helper, and then the folder is deleted."""
        super().setUp()
        self.need("git")
        source = shutil.copytree(SOLUTIONS / "siblings/python", self.folder / "mine/src")
        self.git("init")
        self.git("add", ".")
        self.git("commit", "-m", "Right")
        (source / "eight.py").write_text("EIGHT = 9\n")
        self.git("commit", "-am", "Wrong")
        shutil.rmtree(source)

    def test_the_files_beside_it_are_those_of_the_revision(self):
        before = self.git("status", "--porcelain")
        self.once("PYTHONFLAGS=-O HEAD~1:mine/src/main.py", cwd=self.folder)
        self.assertIn("actual [18]",
                      self.once("HEAD:src/main.py", cwd=self.folder / "mine", status=1))
        self.assertEqual(self.git("status", "--porcelain"), before)

    def test_what_is_missing_is_named(self):
        for word, cause in (("absent:mine/src/main.py", "absent is no revision"),
                            ("HEAD:mine/src/absent.py", "HEAD has no file src/absent.py"),
                            ("HEAD:main.py", "not a git repository")):
            with self.subTest(word):
                self.assertIn(cause, self.once(word, cwd=self.folder, status=2))

    def test_a_file_of_that_name_wins(self):
        shutil.copy(SOLUTIONS / "habits/method.py", self.folder / "HEAD:main.py")
        self.once("HEAD:main.py", cwd=self.folder)


if __name__ == "__main__":
    unittest.main()
