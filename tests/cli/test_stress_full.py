"""The slow tests of stress and judge, and those that need other toolchains."""
import signal
import subprocess
import time

from harness import GRIDMILL, heed_ctrl_c, planted
from searching import EXAMPLES, EXTREMES, PLANTED, SearchTest, unwrapped

# Small inputs show these faults,
LOGIC_FAULTS = {
    "border-off-by-one.cpp": "wrong answer",
    "cascade.java": "wrong answer",
    "edges-only.c": "wrong answer",
    "no-backtracking.js": "wrong answer",
    "no-visited-set.js": r"exception at line \d+: RangeError: Maximum call stack",
    "one-cell.py": "wrong answer",
    "rows-for-columns.py": "wrong answer",
    "sealed-hole.js": "wrong answer",
    "sorted-as-text.js": "wrong answer: right values, wrong order",
    "stale-flags.c": "wrong answer",
    "unsorted.cpp": "wrong answer: right values, wrong order",
}
# large ones these,
DEPTH_FAULTS = {
    "deep-recursion.java": r"exception at line \d+: .*StackOverflowError",
    "deep-recursion.py": r"exception at line \d+: RecursionError",
    "large-frames.c": r"crash at line \d+: stack overflow",
}
# and only these get a short time limit, which on a slow CPU would hide the others.
SPEED_FAULTS = {"marks-on-pop.java": "(time|memory) limit", "quadratic-sort.c": "time limit"}


class KernelsTest(SearchTest):
    def test_a_default_run_passes_and_leaves_nothing_out(self):
        self.assertNotIn("Not run", self.gridmill("stress").stdout)

    def test_a_default_run_finds_the_faults_of_large_grids_and_names_the_kernel(self):
        for fault, kernel in (("long-cycles:all", "sweep"), ("large:sweep", "sweep"),
                              ("large:frontier", "frontier"), ("large:strips", "strips")):
            with self.subTest(fault):
                report = self.gridmill("stress", status=1, **planted(fault)).stdout
                self.assertIn(f"wrong answer: kernel {kernel} on", unwrapped(report))


class SolutionsTest(SearchTest):
    def test_every_fault_of_logic_shrinks_to_a_handful_of_cells(self):
        for name, verdict in LOGIC_FAULTS.items():
            with self.subTest(name):
                self.assert_shrinks_well(name, verdict)

    def test_every_fault_of_size_is_caught_by_the_extreme_cases(self):
        for faults, limit in (DEPTH_FAULTS, 60), (SPEED_FAULTS, 1):
            for name, verdict in faults.items():
                with self.subTest(name):
                    report = self.stress(PLANTED / name, *EXTREMES, "--time-limit", limit,
                                         "--shrink-seconds", 0, status=1)
                    self.assertRegex(unwrapped(report), rf"^\S*{name}: {verdict}")

    def test_a_saved_stack_overflow_fails_every_time(self):
        report = self.stress(PLANTED / "deep-recursion.java", *EXTREMES, "--save", "x", status=1)
        self.assertIn("not shrunk", report)
        self.assertNotIn("flaky", report)
        self.assertIn("StackOverflowError", self.replay(report))

    def test_the_judge_s_cases_catch_every_fault(self):
        slow = {**SPEED_FAULTS, EXAMPLES / "marks-late.c": "(time|memory) limit"}
        for faults, limit in ({**LOGIC_FAULTS, **DEPTH_FAULTS}, 60), (slow, 2):
            verdicts = {str(PLANTED / name): verdict for name, verdict in faults.items()}
            rows = self.judge(*verdicts, "--time-limit", limit, "--shrink-seconds", 0, status=1)
            self.assertCountEqual([row["solver"] for row in rows], verdicts)
            for row in rows:
                self.assertRegex(row["detail"], verdicts[row["solver"]], row["solver"])


class SlowestTest(SearchTest):
    def test_it_climbs_past_every_family_to_a_hidden_slow_path(self):
        """The slow path is a long sleep, so that no other program can blur it."""
        self.stress(PLANTED / "sleeps.c", "--slowest", "--cases", 300, "--seed", 1, "--save", "x")
        saved, = self.saved("x")
        self.assertGreater(saved["requests"].count(saved["requests"][-1]), 60)
        self.gridmill("solve", "x")  # which checks its expected answer

    def test_ctrl_c_while_shrinking_keeps_the_fault(self):
        command = "cmd:[ -e failed ] && touch shrinking && sleep 60; touch failed; echo -1"
        with subprocess.Popen([GRIDMILL, "stress", "forklift", "--solver", command, "--slowest"],
                              text=True, cwd=self.folder, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, preexec_fn=heed_ctrl_c) as run:
            while run.poll() is None and not (self.folder / "shrinking").exists():
                time.sleep(0.01)
            run.send_signal(signal.SIGINT)
            self.assertIn("wrong answer", unwrapped(run.stdout.read()))
