"""Profiles in the languages that need more than a C compiler."""
import shutil
import subprocess
import sys

from harness import TESTS, CommandTest
from profiling import SOLUTIONS, TINY, first_row, hottest_line, needs_perf

FETCHED_PYTHON = TESTS.parent / "build/tools/bin/python3.12"
ASK_FOR_PERF = "import sys; sys.activate_stack_trampoline('perf'); import os; " \
               "os.remove(f'/tmp/perf-{os.getpid()}.map')"


def names_functions(python):
    return shutil.which(python) and not subprocess.run([python, "-c", ASK_FOR_PERF],
                                                       capture_output=True).returncode


@needs_perf
class Runtimes(CommandTest):
    def profile(self, name, settings=""):
        shutil.copy(SOLUTIONS / name, self.folder)
        text = self.gridmill("profile", *TINY, "--solver", settings + name, "--out", "s").stdout
        return text, (self.folder / "s").read_text()

    def test_java(self):
        text, stacks = self.profile("spins.java")
        # The JIT compiler may have inlined it.
        self.assertRegex(first_row(text, "function"), r"\ASolution\.(spin|solution)\Z")
        self.assertNotIn("Serve", stacks)

    def test_javascript(self):
        text, stacks = self.profile("spins.js")
        self.assertRegex(stacks, r"\A[^;]*;solution(;spin)? \d+\n")

    def test_go(self):
        text, stacks = self.profile("spins.go")
        self.assertEqual(first_row(text, "line"), hottest_line("spins.go") + " in main.spin")
        self.assertRegex(stacks, r"\A[^;]*;main.solution;main.spin \d+\n")

    def test_go_s_assembly_has_no_frame_and_is_still_the_solution_s(self):
        self.gridmill("profile", "light", "--size", "20x20", "--count", 20, "--seconds", 0.3,
                      "--solver", TESTS / "solutions/warm/light.go", "--out", "s")
        self.assertRegex((self.folder / "s").read_text(), r";main.solution;indexbytebody \d+\n")

    def test_python(self):
        able = list(filter(names_functions, [sys.executable, FETCHED_PYTHON]))
        if not able:
            self.skipTest("Python 3.12 is not installed")
        text, _ = self.profile("spins.py", f"PYTHON={able[0]} ")
        self.assertEqual(first_row(text, "function"), "spin")

    def test_an_older_python_is_timed_and_told_what_it_lacks(self):
        # Without its flag, a newer one stands in for it.
        self.write("python", f'#!/bin/bash\nexec {sys.executable} "${{@/#perf/unknown}}"\n')
        text = self.gridmill("profile", *TINY, "--solver",
                             f"PYTHON=./python {SOLUTIONS / 'spins.py'}").stdout
        self.assertRegex(text, r"(?s)an\sinstance.*No hottest functions.*3\.12")

    def test_mono_is_timed_and_told_why_it_has_no_functions(self):
        text = self.gridmill("profile", *TINY, "--solver", TESTS / "solutions/forklift.cs").stdout
        self.assertRegex(text, r"(?s)an\sinstance.*perf cannot name the functions of C#")
