"""Solutions in C, C++ and Python: their verdicts, habits, settings and neighbours."""
import os
import subprocess
import unittest

from solving import SOLUTIONS, SolutionTest


class Verdicts(SolutionTest):
    def test_each_has_its_cause_and_line(self):
        self.check(1, {
            "verdicts/wrong.py": "wrong answer",
            "verdicts/raises.py": "exception at line 2: IndexError",
            "verdicts/syntax.py": "compile error at line 2",
            "verdicts/other-name.py": "no entry point",
            "verdicts/null.c": "crash at line 3: Segmentation fault",
            "verdicts/syntax.c": "compile error at line 3",
            "verdicts/other-problem.c": "no entry point",
            "verdicts/throws.cpp": "exception at line 4: std::out_of_range"})

    def test_limits(self):
        self.check(1, {"verdicts/floods.py": "output limit", "verdicts/hoards.py": "memory limit"},
                   "--output-limit", 1, "--memory-limit", 64)
        self.check(1, {"verdicts/spins.c": "time limit"}, "--time-limit", 0.05)

    def test_a_setting_may_hold_a_newline(self):
        self.assertIn("No fault", self.once("CFLAGS='-O1\n-g' light.c"))

    def test_the_memory_limit_comes_before_a_wrong_answer(self):
        code = "def solution(grid):\n    b'x' * (70 << 20)\n    return []\n"
        brief = self.write("brief.py", code)
        self.check(1, {self.folder / brief: "memory limit"}, "--memory-limit", 64)

    def test_a_solutions_own_words_decide_nothing(self):
        self.check(1, {"verdicts/says-fork.py": "exception at line 2: ValueError",
                       "verdicts/says-memory.c": "crash: it exited with status 7"})

    def test_a_file_runs_as_it_is(self):
        self.check(1, {"verdicts/no-import.py": "exception at line 1: NameError.*while loading",
                       "verdicts/titled.py": "compile error at line 1",
                       "verdicts/example-dirties.py": r"actual \[16, ?16\]"})

    def test_a_missing_library_is_no_verdict(self):
        self.check(3, {"unavailable/library.py": "absent",
                       "unavailable/library.c": "line 1 needs a library.*absent"})

    def test_a_language_that_we_cannot_run_is_named(self):
        self.check(2, {"unavailable/solution.swift": "Swift.*cmd:",
                       "unavailable/ruby.md": "Ruby.*cmd:",
                       "unavailable/solution.zig": "this extension.*cmd:",
                       "unavailable/lost.txt": "no `solution`"})


class Habits(SolutionTest):
    def test_they_need_no_edit(self):
        for name in "example.py", "method.py", "cp949.py", "utf-16.py":
            self.once(f"habits/{name}")
        self.check(0, {"habits/old-style.c": "added the standard imports"})

    def test_where_both_problems_fit_the_answers_decide(self):
        self.assertIn("solves forklift",
                      self.once("habits/default-requests.py", instance='["AB", "BA"], ["AA"]'))

    def test_the_language_chooses_among_several(self):
        self.check(0, {"several/last-wins.py": "solutions at lines 1, 8",
                       "LINE=5 several/last-is-other.py": "took lines 1-6 as"})
        self.check(2, {"several/last-is-other.py": "at lines 5, 13.*LINE=5",
                       "LINE=99 several/last-wins.py": "line 99"})


class Siblings(SolutionTest):
    def test_the_linker_picks_the_helpers(self):
        report = self.once("siblings/c/main.c", env={**os.environ, "LANGUAGE": "fr"})
        self.assertIn("built with sixteen.c", report)

    def test_another_solution_is_no_helper(self):
        self.check(1, {"siblings/c/borrows.c": "compile error at line 4: undefined reference"})

    def test_modules_and_a_copy_of_the_data(self):
        self.once("siblings/python/main.py")
        self.assertEqual((SOLUTIONS / "siblings/python/input.txt").read_text(), "kept\n")
        self.assertFalse((SOLUTIONS / "siblings/python/__pycache__").exists())

    def naming(self, line):
        return self.write("a.py", f"{line}\ndef solution(grid):\n    return [16]\n")

    def test_our_output_may_go_to_a_file_that_it_names(self):
        for line in '# open("output.txt", "w")', 'open("output.txt", "w")':
            with self.subTest(line), open(self.folder / "output.txt", "a") as output:
                self.once(self.naming(line), cwd=self.folder, stdout=output)

    def test_only_a_string_keeps_a_file_from_being_written(self):
        self.write("cases.txt", "")
        for line, status in ('# "cases.txt"', 0), ('"#", open("cases.txt")', 2):
            self.once(self.naming(line), "--save", "cases.txt", cwd=self.folder, status=status)

    def test_the_judge_keeps_a_file_that_a_solution_reads(self):
        self.write("data.json", "")
        self.gridmill("judge", self.naming('open("data.json")'), SOLUTIONS / "verdicts/wrong.py",
                      "--out", "data.json", status=2)
        self.assertEqual((self.folder / "data.json").read_text(), "")


class Settings(SolutionTest):
    def test_a_sanitizers_finding_is_a_fault(self):
        self.check(1, {"CFLAGS=-fsanitize=undefined verdicts/overflows-int.c":
                       "crash at line 4: UndefinedBehaviorSanitizer: signed-integer-overflow"})

    def test_flags_reach_the_runtime(self):
        self.check(3, {"PYTHONFLAGS=--absent habits/method.py": "did not start"})

    def test_a_bad_setting_is_not_the_solutions_fault(self):
        self.check(2, {"CXXFLAGS=-O1 light.c": "CXXFLAGS means nothing for C, .*CFLAGS",
                       "CFLAGS=-fno-such-thing light.c": "no-such-thing",
                       "CFLAGS=$(true) light.c": r"\$\(true\)"})
        self.check(3, {"CC=absent-cc light.c": "absent-cc is not installed"})

    def test_a_command_gets_its_settings(self):
        self.once("SAY=16 cmd:echo $SAY")


class Libraries(SolutionTest):
    def library(self, source):
        path = self.folder / "a.so"
        subprocess.run(["cc", "-O2", "-fgnu89-inline", "-w", "-shared", "-fPIC", SOLUTIONS / source,
                        "-o", path], check=True)
        return path

    def test_its_problem_is_found(self):
        self.assertIn("solves light in shared library", self.once(self.library("light.c")))
        self.assertIn("solves forklift",
                      self.once(self.library("forklift.c"), instance='["AB", "BA"], ["A"]'))

    def test_its_faults_are_verdicts(self):
        self.assertIn("crash", self.once(self.library("verdicts/null.c"), status=1))
        self.assertIn("no entry point", self.once(self.library("siblings/c/sixteen.c"), status=1))


if __name__ == "__main__":
    unittest.main()
