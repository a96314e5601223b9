"""stress on kernels, on commands, and on the faulty solutions in tests/solutions/planted."""
import json
import os
import shlex
import shutil
import socket
import subprocess

from harness import GRIDMILL, planted
from searching import EXAMPLES, EXTREMES, PLANTED, SOLUTIONS, SearchTest, unwrapped

SOLVE = f"{shlex.quote(GRIDMILL)} solve"
SEALED_HOLE = '["ZZZZ", "ZABZ", "ZZZZ"], ["BB", "A", "C"]'
AT_ONCE = ("--shrink-seconds", 0)


class KernelsTest(SearchTest):
    def test_a_run_names_only_the_modes_that_its_kernel_had(self):
        for kernel, modes in (("reference", "alone, on one thread."),
                              ("line", "alone and in batches, on one thread and on several."),
                              ("sweep", "alone, in batches, streamed and in bands")):
            report = self.gridmill("stress", "--kernel", kernel, "--instance", '["SLR"]').stdout
            self.assertIn(f"Cases of light ran {modes}", unwrapped(report))

    def test_they_pass_and_the_run_says_what_it_covered(self):
        report = self.gridmill("stress", "--cases", 100, "--first", 1, "--seed", 5).stdout
        self.assertRegex(report, "^No fault found in the kernels in .* with --seed 5")
        self.assert_fits(report)
        for problem in "light", "forklift":
            self.assertRegex(report, rf"{problem} +50 ")
            self.assertIn(f"extreme cases of {problem}", unwrapped(report))
            for kernel in self.gridmill("kernels", problem, "--names").stdout.split():
                self.assertIn(kernel, report)

    def test_a_fault_that_needs_a_large_grid_is_found_and_its_kernel_named(self):
        report = self.gridmill("stress", "forklift", "--kernel", "frontier", "--first", 600,
                               "--cases", 100, *AT_ONCE, status=1,
                               **planted("large:frontier")).stdout
        self.assertIn("wrong answer: kernel frontier on", unwrapped(report))
        self.assert_fits(report)

    def test_a_kernel_that_declines_every_case_checks_nothing(self):
        wide = json.dumps({"storage": ["A" * 501] * 501, "requests": ["A"]})
        done = self.gridmill("stress", "--kernel", "chequerboard", "--input", "-", stdin=wide,
                             status=2)
        self.assertIn("nothing was checked", done.stderr)


class SolutionsTest(SearchTest):
    def test_faults_of_logic_shrink_to_a_handful_of_cells(self):
        for name in "edges-only.c", "stale-flags.c":
            with self.subTest(name):
                self.assert_shrinks_well(name, "wrong answer")

    def test_a_fault_of_time_is_caught_by_an_extreme_case_and_replays(self):
        report = self.stress(PLANTED / "quadratic-sort.c", "--first", 601, "--cases", 9,
                             "--time-limit", 0.2, *AT_ONCE, status=1)
        self.assertIn("500x500, too large to show", report)
        self.assertIn("--first 601 --cases 1", report)
        self.assertIn("time limit", self.replay(report))

    def test_c_may_recurse_a_million_deep(self):
        self.stress(PLANTED / "deep-but-right.c", "--first", 600, "--cases", 1)

    def test_an_overflow_near_the_edge_is_enlarged(self):
        self.write("x", '["' + "S" * 500 + '"]')
        report = self.stress(PLANTED / "large-frames.c", "--input", "x", "--stack-limit", 1,
                             "--save", "y", status=1)
        self.assertIn("at 1x500, and enlarged to 500x500", report)
        self.assertIn("stack overflow", unwrapped(self.replay(report)))

    def test_a_short_run_tries_the_largest_sizes_or_says_that_it_did_not(self):
        wrong = PLANTED / "99-requests.c"
        self.assertIn("100 requests", self.stress(wrong, "--cases", 20, *AT_ONCE, status=1))
        self.assertIn("Not run: the contest's largest size, 50x50 with 100 requests",
                      self.stress(wrong, "--cases", 1))
        self.assertNotIn("Not run", self.stress(SOLUTIONS / "forklift.c", "--cases", 20))

    def test_a_hang_shrinks(self):
        report = self.stress(PLANTED / "hangs.c", "--instance", '["SLR", "RLS"]', "--time-limit",
                             0.02, "--shrink-seconds", 300, status=1)
        self.assertIn("shrunk to 1x1", report)

    def test_the_report_draws_the_first_bad_request_and_replays(self):
        name = "it's $(my) file.py"
        shutil.copy(EXAMPLES / "wrong.py", self.folder / name)
        report = self.stress(name, *AT_ONCE, "--instance", SEALED_HOLE, status=1)
        self.assertIn('request 2, "A", which should leave 11, not 10', report)
        self.assertIn("ZA*Z   ->   ZA*Z\n", report)
        self.assertEqual(self.replay(report), report)
        shutil.copy(SOLUTIONS / "forklift.py", self.folder / name)
        self.replay(report, status=0)

    def test_a_report_of_the_largest_warehouse_fits_and_replays(self):
        report = self.stress(PLANTED / "99-requests.c", *EXTREMES, *AT_ONCE, status=1)
        self.assert_fits(report)
        self.assertEqual(self.replay(report).split("Found")[0], report.split("Found")[0])

    def test_a_run_that_stops_before_the_end_of_its_input_says_so(self):
        self.write("two.txt", self.gridmill("gen", "light", "--size", "3x3", "--count", 2).stdout)
        for cases, stops in (1, True), (2, False):
            done = self.gridmill("stress", "--input", "two.txt", "--cases", cases)
            self.assertEqual("The rest of the input was not tried" in done.stdout, stops)

    def test_a_name_in_a_compile_error_is_not_taken_for_the_machine_s_failure(self):
        name = self.write("k.c", (SOLUTIONS / "light.c").read_text() + "int z = Killed;\n")
        self.assertIn("compile error", self.stress(name, status=1))

    def test_refusals(self):
        light = SOLUTIONS / "light.c"
        self.stress(light, env={"PATH": ""}, status=3)
        self.stress("absent.py", status=2)
        self.stress(light, "forklift", status=2)
        self.gridmill("stress", "--time-limit", 1, status=2)
        self.gridmill("stress", "--input", "-", status=2)
        self.gridmill("stress", "--instance", '{"grid": ["S"], "expected": [4]}', status=2)


class CommandsTest(SearchTest):
    def test_a_flaky_failure_is_named(self):
        command = f"cmd:if [ -e seen ]; then {SOLVE}; else touch seen; fi"
        self.assertIn("flaky", self.stress(command, "light", *AT_ONCE, status=1))

    def test_formats_and_limits(self):
        self.stress(f"cmd:echo debug; {SOLVE}", "--cases", 6)
        self.stress(f"cmd:grep '^{{' | {SOLVE}", "--format", "json", "--cases", 6)
        report = self.stress("cmd:echo '-1'", "forklift", status=1)
        self.assertIn("2x2 with 1 request.", report)
        self.assertIn("actual    -1", self.replay(report))
        report = self.stress("cmd:exit 4", "forklift", "--beyond-limits", status=1)
        self.assertIn("1x1 with 0 requests", report)
        self.assertIn("expected  1\n", report)
        self.replay(report)
        self.stress("cmd:./absent", status=3)

    def test_a_list_may_be_printed_in_any_usual_way(self):
        for answer, status in {"[1, 1, 1, 1]": 0, "[1 1 1 1]": 0, "1 1 1 1 ": 0, "1,1,1,1,": 0,
                               "(1, 1, 1, 1)": 0, "{1,1,1,1}": 0, "1111": 1, "11 11": 1,
                               "1,,1,1,1": 1, "[1 1 1 1": 1, "": 1}.items():
            with self.subTest(answer):
                self.stress(f"cmd:echo '{answer}'", "--instance", '["S"]', *AT_ONCE, status=status)

    def test_every_solver_gets_a_standard_input_that_cannot_be_reopened(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            ours.sendall(b'["SL", "LR"]\n')
            ours.shutdown(socket.SHUT_WR)
            done = subprocess.run([GRIDMILL, "stress", "--kernel", "sweep", "--kernel", "auto",
                                   "--input", "-"], stdin=theirs, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout.count("No fault")), (0, 2), done.stderr)

    def test_a_bad_input_keeps_its_name_when_several_solvers_read_it(self):
        both = "--kernel", "auto", "--kernel", "reference"
        text = "light 1 2\nSX\n"
        for name, shown in (self.write("bad.txt", text), "bad.txt"), ("-", "<stdin>"):
            done = self.gridmill("stress", *both, "--input", name, stdin=text, status=2)
            self.assertIn(f"gridmill: {shown}:2:2: ", done.stderr)


class SavingTest(SearchTest):
    def save(self, name, instance='["S"]', status=1):
        return self.gridmill("stress", "--solver", "cmd:echo 7", "--instance", instance, *AT_ONCE,
                             "--save", name, status=status)

    def test_a_case_is_added_once_with_its_answer(self):
        earlier = self.gridmill("gen", "forklift", "--count", 3, "--format", "json").stdout
        self.write("x.json", earlier.rstrip())
        for instance in '["S"]', '["L"]', '["S"]':
            self.save("x.json", instance)
        self.assertTrue((self.folder / "x.json").read_text().startswith(earlier))
        self.assertEqual(self.saved("x.json")[3:], [{"grid": ["S"], "expected": [1, 1, 1, 1]},
                                                    {"grid": ["L"], "expected": [4]}])

    def test_an_array_of_instances_keeps_them_all(self):
        self.write("x.json", json.dumps([{"grid": ["L"]}, {"grid": ["R", "R"]}], indent=2))
        self.save("x.json")
        self.assertEqual(self.gridmill("solve", "x.json").stdout, "[4]\n[4,4]\n[1,1,1,1]\n")

    def test_any_other_file_is_refused_and_kept(self):
        for text in ("def solution(grid): pass\n", "light 1 1\nS\n", '{"context": {}}\n',
                     '{"grid": ["S"]}\n{"grid": ["S"\n'):
            with self.subTest(text):
                done = self.save(self.write("x", text), status=2)
                self.assertIn("not a file of JSON instances", done.stderr)
                self.assertEqual((self.folder / "x").read_text(), text)
        self.save("absent/x.json", status=3)

    def test_a_run_without_a_fault_writes_nothing(self):
        self.gridmill("stress", "--cases", 2, "--first", 1, "--save", "x.json")
        self.assertEqual(os.listdir(self.folder), [])


class SlowestTest(SearchTest):
    def test_a_fault_on_the_way_exits_1(self):
        report = self.stress(PLANTED / "99-requests.c", "--slowest", "--cases", 50, "--seed", 1,
                             *AT_ONCE, status=1)
        self.assertIn("wrong answer", unwrapped(report))

    def test_it_shows_and_saves_an_input_within_the_limits(self):
        report = self.gridmill("stress", "forklift", "--slowest", "--cases", 40, "--save",
                               "x.json").stdout
        self.assertRegex(report, r"(?s)^kernel:auto takes .*slowest of 40 inputs.*typical input")
        self.assert_fits(report)
        saved, = self.saved("x.json")
        self.assertLessEqual(max(len(saved["storage"]), len(saved["storage"][0])), 50)
        self.assertLessEqual(len(saved["requests"]), 100)
        made = subprocess.check_output(report.split("slowest family:\n")[1], shell=True, text=True)
        self.assertRegex(made, "^forklift 50 50 100\n")

    def test_a_solver_of_both_problems_needs_one_named(self):
        self.assertIn("name one", self.gridmill("stress", "--slowest", status=2).stderr)
