"""How a user's solver is timed, and on what. The solutions sleep, so no figure here is close."""
import json
import os
import shutil
import subprocess

from harness import GRIDMILL, TESTS, CommandTest

BRIEF = ("--seconds", 0.001, "--threads", 1)
ONE = ("forklift", "--size", "9x9", "--count", 1, *BRIEF)


class TimingTest(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(TESTS / "solutions/timing", self.folder, dirs_exist_ok=True)

    def bench(self, *args, **options):
        """Returns the rows by label, each with its median time an instance, and the messages."""
        done = self.gridmill("bench", *args, "--budget", 0, "--output", "json", **options)
        saved = json.loads(done.stdout)
        for run in saved["benchmarks"]:
            saved["rows"][run["family_index"]].update(ns=run["real_time"], cpu_ns=run["cpu_time"])
        return {row["kernel"]: row for row in saved["rows"]}, " ".join(done.stderr.split())

    def warehouses(self, name, *groups):
        """Writes a file of groups of instances, each a size and a count."""
        return self.write(name, "".join(
            self.gridmill("gen", "forklift", "--size", size, "--count", count).stdout
            for size, count in groups))


class WarmAndFresh(TimingTest):
    def test_warm_leaves_out_the_first_call_and_fresh_does_not(self):
        rows, warnings = self.bench(*ONE, "--solver", "slow-start.c")
        self.assertEqual(rows["slow-start.c"]["timing"], "warm")
        self.assertLess(rows["slow-start.c"]["ns"], 3e7)
        self.assertNotIn("not timed alike", warnings)
        rows, warnings = self.bench(*ONE, "--solver", "slow-start.c", "--fresh")
        self.assertEqual(rows["slow-start.c"]["timing"], "fresh")
        self.assertGreater(rows["slow-start.c"]["ns"], 3e7)
        self.assertRegex(warnings, "not timed alike.*slow-start.c: from fresh state")

    def test_one_that_fails_only_warm_is_timed_fresh_and_so_is_its_rival(self):
        rows, warnings = self.bench(*ONE, "--solver", "right.c", "--solver", "keeps-state.c")
        self.assertEqual([rows[name]["timing"] for name in ("right.c", "keeps-state.c")],
                         ["fresh", "fresh"])
        self.assertRegex(warnings, "keeps-state.c is right from fresh state.*reset its globals")

    def test_a_failure_stands_when_a_rival_makes_the_timing_start_again(self):
        once = f"cmd:[ -e failed ] && exec {GRIDMILL} solve; touch failed; echo 99"
        done = self.gridmill("bench", *ONE, "--budget", 0, "--solver", once, "--solver",
                             "keeps-state.c", status=1)
        self.assertRegex(done.stderr, "(?s)failed its check.*right from fresh state")

    def test_one_that_fails_either_way_is_not_excused(self):
        done = self.gridmill("bench", "forklift", "--size", "8x8", "--count", 3000, *BRIEF,
                             "--budget", 0, "--solver", "hangs-rarely.c", "--time-limit", 0.1,
                             status=1)
        self.assertIn("failed its check: time limit", done.stderr)
        self.assertNotIn("right from fresh state", done.stderr)

    def test_one_that_caches_its_answers_is_timed_fresh(self):
        rows, warnings = self.bench("forklift", "--size", "9x9", "--count", 30, *BRIEF, "--solver",
                                    "caches.c")
        self.assertIn("has seen before", warnings)
        self.assertGreater(rows["caches.c"]["ns"], 5e6)

    def test_one_that_never_frees_is_not_blamed(self):
        rows, _ = self.bench("forklift", "--size", "9x9", "--count", 20, *BRIEF, "--solver",
                             "never-frees.c", "--memory-limit", 64)
        self.assertEqual(rows["never-frees.c"]["note"], "")
        self.assertGreater(rows["never-frees.c"]["ns"], 0)

    def test_every_kind_of_solver_shares_the_instances(self):
        subprocess.run(["cc", "-shared", "-fPIC", "right.c", "-o", "mine.so"], cwd=self.folder,
                       check=True)
        ways = {"CFLAGS=-O1 right.c": "warm", "mine.so": "warm", f"cmd:{GRIDMILL} solve": "process",
                f"batch:{GRIDMILL} solve": "batch", "kernel:auto": "warm"}
        rows, warnings = self.bench(*ONE, *(f"--solver={word}" for word in ways))
        del rows["read"]
        self.assertEqual({row["solver"]: row["timing"] for row in rows.values()}, ways)
        self.assertEqual(len({row["digest"] for row in rows.values()}), 1)
        self.assertRegex(rows["CFLAGS=-O1 right.c"]["build"]["flags"], r"-O1(?!.*-O2)")
        self.assertIn("with start-up", warnings)

    def test_it_gets_as_many_cores_as_threads(self):
        for cores in {1, min(2, len(os.sched_getaffinity(0)))}:
            self.bench(*ONE, "--threads", cores, "--solver", f"cmd:nproc >cpus; {GRIDMILL} solve")
            self.assertEqual(int((self.folder / "cpus").read_text()), cores)


class AllThatWasAsked(TimingTest):
    def test_a_solution_gets_its_contest_workload(self):
        rows, _ = self.bench("--solver", "right.c", *BRIEF)
        row = rows["right.c"]
        digest = self.gridmill("solve", "--generate", "forklift", "--count", row["instances"],
                               "--output", "digest").stdout.strip()
        self.assertEqual((row["workload"], row["chosen"], row["digest"]),
                         ("forklift-contest", "C", digest))

    def test_every_instance_of_a_file_is_checked(self):
        name = self.warehouses("in.txt", ("40x40", 150), ("37x43", 1), ("40x40", 150))
        done = self.gridmill("compare", "right.c", "wrong-at-37.c", "--input", name, *BRIEF,
                             "--output", "json", status=1)
        self.assertIn("instance 150 of the file", done.stderr)

    def test_a_slow_solver_is_timed_on_a_fair_sample(self):
        """The first instances would say 2 ms. The whole file takes 6.5 ms an instance, and is
        timed in place of a sample if noise makes the two disagree."""
        name = self.warehouses("in.txt", ("4x4", 30), ("40x40", 10))
        rows, _ = self.bench("--input", name, "--solver", "slow-when-large.c", *BRIEF)
        row = rows["slow-when-large.c"]
        self.assertAlmostEqual(row["cells"] / row["instances"], 412, delta=42)
        self.assertGreater(row["ns"], 6e6)

    def test_a_far_faster_solver_is_not_held_to_a_sample_that_it_could_memorise(self):
        rows, _ = self.bench("forklift", "--size", "40x40", *BRIEF, "--solver", "slow-when-large.c",
                             "--solver", "right.c")
        self.assertEqual(rows["slow-when-large.c"]["instances"], 1)
        self.assertGreater(rows["right.c"]["instances"], 1)

    def test_a_stall_does_not_leave_a_sample_that_it_could_memorise(self):
        rows, _ = self.bench("forklift", "--size", "9x9", *BRIEF, "--solver", "stalls-early.c")
        self.assertGreater(rows["stalls-early.c"]["instances"], 1)

    def test_latency_names_the_slowest_instance(self):
        name = self.warehouses("in.txt", ("4x4", 3), ("40x40", 1), ("4x4", 1))
        rows, _ = self.bench("--input", name, "--solver", "slow-when-large.c", *BRIEF, "--latency")
        for row in rows["auto"], rows["slow-when-large.c"]:
            self.assertTrue(0 < row["median_ns"] <= row["p99_ns"] <= row["worst_ns"])
        self.assertGreater(row["worst_ns"], 2e7)
        self.assertIn("instance 3 of the file", row["slowest"])

    def test_latency_gives_the_command_that_makes_it(self):
        flags = ("forklift", "--size", "2..40x9", "--seed", 5)
        rows, _ = self.bench(*flags, "--count", 9, *BRIEF, "--latency", "--solver",
                             "slow-when-large.c")
        made = self.gridmill(*rows["slow-when-large.c"]["slowest"].split()[1:]).stdout
        self.assertIn(made, self.gridmill("gen", *flags, "--count", 9).stdout)
        self.assertGreater(int(made.split()[1]), 30)


class PullRequestGate(TimingTest):
    def gate(self, name, status):
        return self.gridmill("compare", "right.c", name, *ONE, "--output", "markdown",
                             status=status)

    def test_its_markdown_tells_whatever_happened(self):
        for name, status, pattern in (("sleeps.c", 1, r"slower than right\.c.*\| slower \|"),
                                      ("broken.c", 1, r"compile error.*undeclared"),
                                      ("absent.c", 2, r"gridmill stopped[^\n]*absent\.c")):
            self.assertRegex(self.gate(name, status).stdout, "(?s)" + pattern)

    def test_a_solution_first_passes_the_judge_s_small_cases(self):
        done = self.gate("square-only.c", 1)
        self.assertRegex(done.stderr, "square-only.c failed its check: .*on a small case")
        self.assertRegex(done.stdout, r"(?s)FAILED.*storage.*expected.*actual")
        self.assertNotIn("faster", done.stdout)
