"""judge on files, commands and folders, and the files that it writes."""
import csv
import json
import os
import shlex
import shutil
import subprocess
import sys

from harness import GRIDMILL
from searching import EXAMPLES, SOLUTIONS, SearchTest, unwrapped

LIGHT, FORKLIFT = str(SOLUTIONS / "light.c"), str(SOLUTIONS / "forklift.c")
WRONG = EXAMPLES / "wrong.py"
SOLVE = f"{shlex.quote(GRIDMILL)} solve"
AT_ONCE = ("--shrink-seconds", 0)


class RankingTest(SearchTest):
    def test_right_solvers_of_both_problems_are_ranked_by_their_worst_time(self):
        rows = self.judge(LIGHT, FORKLIFT, "kernel:auto", f"cmd:{SOLVE}")
        self.assertEqual([(row["problem"], row["rank"], row["verdict"]) for row in rows],
                         [(problem, rank, "accepted")
                          for problem in ("light", "forklift") for rank in (1, 2, 3)])
        for problem in rows[:3], rows[3:]:
            times = [row["worst_seconds"] for row in problem]
            self.assertEqual(times, sorted(times))
            self.assertGreater(times[0], 0)
        light = next(row for row in rows if row["solver"] == LIGHT)
        self.assertGreater(light["peak_bytes"], 500 * 500 * 4)

    def test_a_counterexample_is_small_and_really_fails(self):
        row, = self.judge(WRONG, status=1)
        self.assertLessEqual(len("".join(row["counterexample"]["storage"])), 16)
        self.stress(WRONG, *AT_ONCE, "--instance", json.dumps(row["counterexample"]), status=1)

    def test_a_command_must_be_right_on_both_problems_unless_one_is_named(self):
        command = f"cmd:{SOLVE} --problem forklift || echo 0"
        rows = self.judge(command, *AT_ONCE, status=1)
        self.assertEqual([(row["problem"], row["verdict"]) for row in rows],
                         [("light", "wrong answer"), ("forklift", "accepted")])
        self.judge("forklift", command)

    def test_a_missing_file_or_compiler_is_no_solver_s_fault(self):
        self.judge("forklift", "absent.py", "kernel:auto", status=2)
        rows = self.judge("forklift", FORKLIFT, "kernel:auto", status=3,
                          env={**os.environ, "PATH": str(self.folder), "CC": "cc"})
        self.assertEqual([row["verdict"] for row in rows], ["accepted", "not run"])

    def test_a_file_s_name_stays_text_in_every_table(self):
        name = "=a|b\x1b.py"
        shutil.copy(WRONG, self.folder / name)
        tables = {output: self.gridmill("judge", name, "--output", output, *AT_ONCE,
                                        status=1).stdout for output in ("table", "markdown", "csv")}
        self.assertNotIn("\x1b", "".join(tables.values()))
        self.assertRegex(tables["table"], r"(?s)=a\|b..py +wrong answer.*expected +\d")
        self.assertRegex(tables["markdown"], r"=a\\\|b..py \| wrong answer \|")
        row, = csv.DictReader(tables["csv"].splitlines())
        self.assertTrue(row["solver"].startswith("'=a|b"))
        self.assertIn("storage", json.loads(row["counterexample"]))


class FolderTest(SearchTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SOLUTIONS / "club", self.folder / "club")

    def test_each_solution_has_a_row_and_a_broken_one_spoils_only_its_own(self):
        shutil.copytree(self.folder / "club/ann", self.folder / "club/.hidden")
        (self.folder / "club/bo/round").symlink_to("..")
        rows = self.judge("club", *AT_ONCE, status=1)
        self.assertEqual([(row["solver"], row["verdict"]) for row in rows],
                         [("club/bo/main.py", "wrong answer"), ("club/ann/main.c", "accepted"),
                          ("club/bo/broken.py", "compile error")])

    def test_a_named_problem_passes_over_the_other_s_solutions(self):
        (self.folder / "club/bo/broken.py").unlink()
        row, = self.judge("forklift", ".", cwd=self.folder / "club")
        self.assertEqual(row["solver"], "./ann/main.c")
        self.gridmill("judge", "forklift", "club/bo", status=2)

    def test_a_folder_s_name_is_never_a_command(self):
        (self.folder / "club/ann").rename(self.folder / "cmd:touch x;")
        self.judge("cmd:touch x;")
        self.assertFalse((self.folder / "x").exists())

    def test_no_path_that_a_wildcard_names_is_a_command_a_kernel_or_an_option(self):
        names = "cmd:touch ran", "batch:touch ran", "X=1 cmd:touch ran", "kernel:auto"
        commands = ("judge",), ("compare", "kernel:plain"), ("stress", "--solver")
        for kind, make in (("file", lambda path: path.write_text("notes\n")),
                           ("link", lambda path: path.symlink_to("absent"))):
            here = self.folder / kind
            here.mkdir()
            for name in *names, "--solver=cmd:touch ran":
                make(here / name)
            for name in names:
                for command in commands:
                    self.gridmill(*command, name, cwd=here, status=2)
            done = self.gridmill("stress", "--solver=cmd:touch ran", cwd=here, status=2)
            self.assertIn("also names a file", done.stderr)
            self.assertFalse((here / "ran").exists())

    def test_a_solution_with_such_a_name_is_judged(self):
        names = "cmd:a.py", "X=1 a.py", "HEAD:a.py"
        for name in names:
            shutil.copy(WRONG, self.folder / name)
        rows = self.judge(*names, *AT_ONCE, status=1)
        self.assertEqual([row["language"] for row in rows], ["Python"] * 3)

    def test_a_program_named_like_a_kernel_is_not_run(self):
        self.write("kernel:auto", "#!/bin/sh\ntouch ran\n")
        self.gridmill("stress", "--solver", "kernel:auto", status=2)
        self.gridmill("stress", "--kernel", "auto", "--cases", 1)
        self.assertFalse((self.folder / "ran").exists())

    def test_an_executable_post_is_a_solution_like_another(self):
        post = self.write("club/bo/post", "#!/usr/bin/env python3\n" + WRONG.read_text())
        rows = self.judge("forklift", "club/bo", *AT_ONCE, status=1)
        self.assertEqual((rows[0]["solver"], rows[0]["verdict"]), (post, "wrong answer"))

    def test_a_program_that_a_wildcard_names_is_not_run(self):
        program = self.write("entry", "#!/bin/sh\ntouch ran\n")
        (self.folder / program).chmod(0o755)
        rows = self.judge("forklift", "./entry", status=2)
        self.assertEqual(rows[0]["verdict"], "not run")
        self.assertFalse((self.folder / "ran").exists())

    def test_a_folder_without_a_solution_is_refused(self):
        (self.folder / "club/ann/main.c").unlink()
        self.assertIn("no file under it", self.gridmill("judge", "club/ann", status=2).stderr)

    def test_saved_standings_are_reported(self):
        shown = self.gridmill("judge", "club", "--out", "x.json", status=1).stdout
        self.assertRegex(shown, "^1 of 3 solvers is accepted")
        self.assert_fits(shown)
        self.gridmill("report", "x.json", "--out", "x.html")
        page = unwrapped((self.folder / "x.html").read_text())
        for text in "1 of 3 solvers", "club/ann/main.c", "compile error", "expected", "actual":
            self.assertIn(text, page)

    def test_standings_are_reported_from_a_pipe_and_with_the_least_context(self):
        self.gridmill("judge", "forklift", "kernel:auto", "--out", "x.json")
        saved = json.loads((self.folder / "x.json").read_text())
        context = {"gridmill_format": 1, "kind": "standings", "date": "noon", "cpu": "Z80",
                   "system": "CP/M"}
        self.gridmill("report", "-", "--out", "x.md",
                      stdin=json.dumps({"context": context, "standings": saved["standings"]}))
        self.assertIn("Judged at noon on Z80, under CP/M", (self.folder / "x.md").read_text())
        self.assertIn("is from `judge`", self.gridmill("compare", "x.json", ".", status=2).stderr)

    def test_standings_replace_only_standings_and_only_with_a_verdict(self):
        self.gridmill("judge", "forklift", "kernel:auto", "--out", "club/README.md", status=2)
        for kernel in "auto", "plain":
            self.gridmill("judge", "forklift", f"kernel:{kernel}", "--out", "x.json")
        self.gridmill("judge", "absent.py", "--out", "x.json", status=2)
        saved = json.loads((self.folder / "x.json").read_text())
        self.assertEqual([row["solver"] for row in saved["standings"]], ["kernel:plain"])
        del saved["standings"][0]["verdict"]
        done = self.gridmill("report", self.write("x.json", json.dumps(saved)), "--out", "x.md",
                             status=2)
        self.assertIn('x.json: "verdict" is missing', done.stderr)


class ExportTest(SearchTest):
    def test_the_cases_keep_to_the_contest_and_have_the_reference_s_answers(self):
        for problem, least, most in ("light", 1, 500), ("forklift", 2, 50):
            self.gridmill("judge", problem, "--export", problem)
            paths = sorted((self.folder / problem).glob("data/*/*.in"))
            self.assertEqual({path.parent.name for path in paths}, {"sample", "secret"})
            self.assertEqual(len(paths), self.judge(problem, "kernel:auto")[0]["cases"])
            for path in paths:
                rows, cols, *requests = map(int, path.read_text().split("\n")[0].split()[1:])
                self.assertTrue(least <= min(rows, cols) and max(rows, cols) <= most, path)
                self.assertTrue(all(1 <= count <= 100 for count in requests), path)
            self.assertEqual(self.gridmill("solve", *paths, "--kernel", "reference").stdout,
                             "".join(path.with_suffix(".ans").read_text() for path in paths))

    def test_the_validator_takes_any_spacing_and_no_other_numbers(self):
        self.gridmill("judge", "light", "--export", "x")
        case = "x/data/sample/03-two-turns"
        command = [sys.executable, "x/output_validators/numbers/validate.py", f"{case}.in",
                   f"{case}.ans", "."]
        for output, status in {"[4, 4]": 42, "4 4\n": 42, "[44]": 43, "[4,-4]": 43, "": 43}.items():
            done = subprocess.run(command, input=output, text=True, cwd=self.folder)
            self.assertEqual(done.returncode, status, output)

    def test_a_folder_takes_one_problem_and_keeps_other_files(self):
        for _ in range(2):
            self.gridmill("judge", "forklift", "--export", "x")
        self.assertIn("cases of forklift",
                      self.gridmill("judge", "light", "--export", "x", status=2).stderr)
        notes = self.write("x/data/secret/24-largest.ans", "my notes\n")
        self.gridmill("judge", "forklift", "--export", "x", status=2)
        self.assertEqual((self.folder / notes).read_text(), "my notes\n")
