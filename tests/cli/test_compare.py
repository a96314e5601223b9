"""No verdict here rests on a close timing: a side sleeps, has its clock replaced, or is edited."""
import csv
import json
import os
import shlex
import shutil
import subprocess

from harness import (BUILDS, CASES, GRIDMILL, TESTS, CommandTest, clocked, planted,
                     planted_build)
import reporting

TINY = ("--size", "24x24", "--count", "6", "--seconds", "0.001")
SOLUTIONS = TESTS / "solutions/timing"


class CompareTest(CommandTest):
    def compare(self, *args, **options):
        done = self.gridmill("compare", *args, "--output", "json", **options)
        return json.loads(done.stdout), done.stderr


class Live(CompareTest):
    def test_verdicts_and_exit_statuses(self):
        for ns, flags, verdict, status in ((21000000, (), "slower", 1),
                                           (19000000, (), "faster", 0),
                                           (20400000, (), "no change", 0),
                                           (21000000, ("--threshold", 10), "no change", 0)):
            found, _ = self.compare(clocked(20000000), clocked(ns), "light", *TINY, *flags,
                                    status=status)
            row, = found["rows"]
            self.assertEqual((found["paired"], row["verdict"]), (True, verdict))
            for key in "ratio", "low", "high":
                self.assertAlmostEqual(row[key], ns / 20000000)

    def test_a_process_that_is_steadily_slow_earns_no_verdict(self):
        found, messages = self.compare(clocked(2000000), BUILDS / "moody", "light", *TINY)
        row, = found["rows"]
        self.assertEqual((row["verdict"], row["low"], row["high"]), ("too noisy to tell", 0.8, 1.2))
        self.assertIn("warning: too noisy", messages)

    def test_more_rows_take_more_rounds(self):
        found, _ = self.compare(clocked(2000000), clocked(2000000), "light", "forklift", *TINY,
                                "--seed", "1,2")
        self.assertEqual({row["samples"] for row in found["rows"]}, {8})

    def test_a_wrong_answer_fails_even_if_both_sides_give_it(self):
        for base, fault in (("reference", "wrong"), ("sweep", "wrong"), ("reference", "flaky"),
                            ("reference", "crash")):
            found, messages = self.compare("kernel:" + base, "kernel:sweep", "light", *TINY,
                                           status=1, **planted(fault + ":sweep"))
            self.assertEqual(found["rows"][0]["verdict"], "wrong answer")
            self.assertIn("kernel:sweep failed its check", messages)
            self.assertNotIn("kernel:reference failed", messages)

    def test_the_faulty_side_is_named_whichever_build_compares(self):
        """Every tuned kernel of the faulty build is wrong in the same way, so they all agree."""
        faulty, sound = planted_build("shared:all"), f"GRIDMILL_PLANT= {GRIDMILL}"
        for workload in ("light", *TINY), ("forklift", *TINY):
            for sides, runner in ((sound, faulty), {}), ((faulty, sound), planted("shared:all")):
                _, messages = self.compare(*sides, *workload, status=1, **runner)
                self.assertIn(f"{faulty} failed its check", messages)
                self.assertNotIn(f"{sound} failed", messages)

    def test_a_build_that_hangs_is_named_in_the_results(self):
        found, _ = self.compare("kernel:reference", planted_build("hang:sweep"), "light", *TINY,
                                "--kernel", "sweep", "--time-limit", 0.1, status=1)
        self.assertIn("planted failed its check: time limit", "".join(found["warnings"]))

    def test_a_post_that_starts_with_a_brace_is_no_result_file(self):
        code = (TESTS / "solutions/light.py").read_text()
        post = self.write("post.md", f"{{% highlight python %}}\n{code}{{% endhighlight %}}\n")
        found, _ = self.compare(post, "kernel:auto", "light", *TINY)
        self.assertEqual(found["rows"][0]["base_label"], post)

    def test_a_kernel_that_applies_to_neither_side_is_not_passed_over_in_silence(self):
        _, messages = self.compare("kernel:auto", "kernel:auto", "light", *TINY, "--kernel",
                                   "sweep", "--threshold", 1000)
        self.assertIn("--kernel is ignored", messages)

    def test_a_failed_pair_shows_no_time(self):
        wrong = self.write("w.py", "def solution(grid):\n    return []\n")
        text = self.gridmill("compare", wrong, "kernel:sweep", *TINY, "--verbose", status=1).stdout
        self.assertRegex(text, r"what ran +threads +verdict\n.* w\.py to sweep +1  wrong answer")

    def test_a_side_that_ignores_threads_meets_each_count_of_the_other(self):
        """Two of these grids are enough for two threads, however slow the build."""
        words = "light", "--count", 4, "--seconds", 0.001, "--threads", "1,2", "--threshold", 1000
        alone = f"cmd:{shlex.quote(GRIDMILL)} solve --threads 1"
        found, _ = self.compare(alone, "kernel:auto", *words)
        self.assertEqual([row["threads"] for row in found["rows"]], [1, 2])
        found, _ = self.compare(alone, alone, *words)
        self.assertEqual([row["threads"] for row in found["rows"]], [1])

    def test_a_failure_counts_even_if_no_more_threads_ran(self):
        found, _ = self.compare(BUILDS / "one-thread", BUILDS / "one-thread", "light", *TINY,
                                "--threads", "1,2", status=1)
        self.assertEqual(found["rows"][-1]["verdict"], "wrong answer")

    def test_a_saved_comparison_says_which_side_failed(self):
        for sides in ("kernel:sweep", "kernel:reference"), ("kernel:reference", "kernel:sweep"):
            self.gridmill("compare", *sides, "light", *TINY, "--out", sides[0][7:], status=1,
                          **planted("wrong:sweep"))
            self.gridmill("report", sides[0][7:], "--out", "page.md")
            self.assertIn("sweep FAILED the check", (self.folder / "page.md").read_text())

    def test_files_of_one_name_get_different_labels(self):
        for folder in "a", "b":
            (self.folder / folder).mkdir()
            for name in "right.c", "warehouse.h":
                shutil.copy(SOLUTIONS / name, self.folder / folder)
        found, _ = self.compare("a/right.c", "b/right.c", *TINY, "--threshold", 1000)
        row, = found["rows"]
        self.assertEqual((row["base_label"], row["new_label"]), ("a/right.c", "b/right.c"))

    def test_a_kernel_that_lost_turns_shows_a_busy_machine(self):
        self.write("robbed", f'#!/bin/sh\n{clocked(2000000)} "$@" |\n'
                             'sed -u \'s/"cpu_ns":2/"cpu_ns":1/g\'\n')
        _, messages = self.compare("./robbed", "./robbed", "light", *TINY)
        self.assertIn("the machine was busy", messages)

    def test_a_list_gives_a_row_for_each_value(self):
        text = self.gridmill("compare", clocked(2000000), clocked(1000000), "forklift", *TINY,
                             "--cranes", "0,3", "--output", "csv").stdout
        self.assertEqual([(row["sweep_value"], row["solver"], row["verdict"])
                          for row in csv.DictReader(text.splitlines())],
                         [("0", clocked(1000000), "faster"), ("3", clocked(1000000), "faster")])

    def test_a_saved_comparison_is_no_side(self):
        done = self.gridmill("compare", clocked(2000000), clocked(1000000), "light", *TINY,
                             "--out", "c.json")
        self.assertRegex(done.stdout, r"0\.500× +0\.500-0\.500 +faster\n")
        self.assertIn("a comparison", self.gridmill("compare", "c.json", ".", status=2).stderr)

    def test_bad_sides(self):
        self.write("notes", "hello")
        self.write("notes.json", "{}")
        for side, message in ((BUILDS / "release-1.0", "from gridmill 1.1.0 on"),
                              ("/bin/cat", "cmd:/bin/cat"), ("notes", "notes"),
                              ("notes.json", "not a result file"), ("absent.json", "absent.json"),
                              ("kernel:nope", "nope")):
            done = self.gridmill("compare", "kernel:auto", side, "light", *TINY, status=2)
            self.assertIn(message, done.stderr)

    def test_a_run_on_a_busy_machine_says_so(self):
        core = {min(os.sched_getaffinity(0))}

        def pin():
            os.sched_setaffinity(0, core)

        with subprocess.Popen(["sh", "-c", "while :; do :; done"], preexec_fn=pin) as busy:
            try:
                _, messages = self.compare(clocked(2000000), clocked(2000000), "light", *TINY,
                                           "--seconds", 0.5, preexec_fn=pin)
            finally:
                busy.kill()
        self.assertIn("the machine was busy", messages)


class Saved(CompareTest):
    def test_a_file_that_is_named_like_a_workload_is_not_taken_for_it(self):
        self.gridmill("bench", "--input", self.write("light-small", "light 1 2\nSL\n"),
                      "--seconds", 0.001, "--budget", 0, "--out", "a.json")
        done = self.gridmill("compare", "a.json", "kernel:auto", status=2)
        self.assertIn("name the file with --input", done.stderr)

    def setUp(self):
        super().setUp()
        self.gridmill("bench", "light", *TINY, "--threads", 1, "--budget", 0, "--out", "base.json")
        self.saved = json.loads((self.folder / "base.json").read_text())
        self.rewrite("base.json", 2000000)

    def rewrite(self, name, ns, wall=1, context={}, row={}, without=()):
        """Saves the first row again, with ten repetitions within 1% of `ns` a pass. The wall clock
        says `wall` times as much."""
        times = [ns / 6 * (1 + i / 1000) for i in range(10)]
        runs = [{**self.saved["benchmarks"][0], "real_time": wall * time, "cpu_time": time}
                for time in times]
        row = {**self.saved["rows"][0], "other_load": 0, **row}
        self.write(name, json.dumps({"context": {**self.saved["context"], **context},
                                     "rows": [{key: row[key] for key in row if key not in without}],
                                     "benchmarks": runs}))
        return name

    def verdict(self, *args, status=0, **changes):
        found, _ = self.compare("base.json", self.rewrite("new.json", *args, **changes),
                                status=status)
        return found["rows"][0]["verdict"], found["rows"][0]["note"]

    def test_a_change_must_be_more_than_a_machine_drifts(self):
        self.assertEqual(self.verdict(2000000), ("no change", ""))
        self.assertEqual(self.verdict(2080000), ("too noisy to tell", ""))
        self.assertEqual(self.verdict(2400000, status=1), ("slower", ""))

    def test_other_programs_cannot_tilt_a_verdict(self):
        self.assertEqual(self.verdict(2000000, wall=7), ("no change", ""))
        self.assertEqual(self.verdict(3000000, wall=7), ("too noisy to tell", ""))
        self.assertEqual(self.verdict(3000000, row={"other_load": 900}), ("too noisy to tell", ""))
        self.assertEqual(self.verdict(9000000, wall=7, status=1), ("slower", ""))

    def test_the_wall_clock_counts_only_on_a_quiet_machine(self):
        waits = {"role": "solution", "never_waits": False}
        self.assertEqual(self.verdict(2000000, wall=2, row=waits, status=1), ("slower", ""))
        for changes in ({"row": {**waits, "other_load": 900}},
                        {"row": waits, "without": ["other_load"]}):
            verdict, note = self.verdict(2000000, wall=2, status=2, **changes)
            self.assertEqual(verdict, "not comparable")
            self.assertIn("wall clock", note)

    def test_unlike_runs_get_no_verdict_but_what_differs(self):
        for changes, difference in (({"context": {"cpu": "Z80"}}, "CPUs differ.*Z80"),
                                    ({"context": {"num_cpus": 999}}, "cores differ"),
                                    ({"row": {"timing": "fresh"}}, "warm, then fresh"),
                                    ({"row": {"workload": "light-contest --size 5x5"}}, "5x5")):
            verdict, note = self.verdict(4000000, status=2, **changes)
            self.assertEqual(verdict, "not comparable")
            self.assertRegex(note, difference)

    def test_a_file_counts_by_its_content(self):
        for name, seed in ("a", 1), ("b", 2):
            self.write("in.txt", self.gridmill("gen", "light-small", "--seed", seed).stdout)
            self.gridmill("bench", "--input", "in.txt", "--seconds", 0.001, "--threads", 1,
                          "--budget", 0, "--out", name + ".json")
        found, _ = self.compare("a.json", "b.json", status=2)
        self.assertEqual(found["rows"][0]["note"], "the files' instances differ")

    def test_rows_are_paired_by_solver_and_csv_names_both(self):
        first, second = (reporting.row("w", name, ns, role="solution", never_waits=True)
                         for name, ns in (("a.c", 1), ("b.c", 9)))
        for name, rows in ("a.json", [first, second]), ("b.json", [second, first]):
            self.write(name, json.dumps(reporting.bench(rows)))
        text = self.gridmill("compare", "a.json", "b.json", "--output", "csv").stdout
        self.assertEqual([(pair["base_label"], pair["label"], pair["ratio"])
                          for pair in csv.DictReader(text.splitlines())],
                         [("a.c", "a.c", "1"), ("b.c", "b.c", "1")])

    def test_a_solution_from_an_older_file_counts_as_fresh(self):
        old = {"role": "solution", "chosen": "C", "kernel": "old.c", "problem": "forklift",
               "workload": "forklift-contest --size 9x9 --count 1", "instances": 7}
        self.rewrite("old.json", 10**12, row=old, without=["timing"])
        found, _ = self.compare("old.json", SOLUTIONS / "right.c", "--seconds", 0.001)
        row, = found["rows"]
        self.assertEqual((row["base_timing"], row["new_timing"]), ("fresh", "fresh"))

    def test_the_shortest_runs_of_many_workloads_can_still_give_verdicts(self):
        """Each of 30 rows has the repetitions of the shortest run."""
        first = self.saved["rows"][0]
        rows = [{**first, "workload": f"{first['workload']} --seed {i}"} for i in range(30)]
        for name, ns in ("a.json", 2000000), ("b.json", 8000000):
            runs = [{**run, "family_index": i, "real_time": ns + k, "cpu_time": ns + k}
                    for i in range(30) for k, run in enumerate(self.saved["benchmarks"])
                    if run["family_index"] == 0]
            self.write(name, json.dumps({**self.saved, "rows": rows, "benchmarks": runs}))
        found, _ = self.compare("a.json", "b.json", status=1)
        self.assertEqual([row["verdict"] for row in found["rows"]], ["slower"] * 30)

    def test_a_live_side_runs_the_file_s_workloads(self):
        found, _ = self.compare("base.json", clocked(200000), "--seconds", 0.001)
        row, = found["rows"]
        self.assertEqual((found["paired"], row["workload"], row["verdict"]),
                         (False, self.saved["rows"][0]["workload"], "faster"))

    def test_a_failure_counts_even_if_the_other_side_lacks_its_row(self):
        self.gridmill("compare", "base.json", "base.json", "--out", "kept.json")
        kept = (self.folder / "kept.json").read_text()
        done = self.gridmill("compare", "base.json", SOLUTIONS / "wrong-at-37.c", "forklift",
                             "--size", "37x2", "--count", 1, "--out", "kept.json", status=1)
        self.assertIn("wrong-at-37.c FAILED", done.stdout)
        self.assertEqual((self.folder / "kept.json").read_text(), kept)

        timed = reporting.row("w", "auto", 1)
        failed = reporting.row("v", "auto", 0, note="FAILED: crash")
        for name, rows in ("a.json", [timed]), ("b.json", [timed, failed]):
            self.write(name, json.dumps(reporting.bench(rows)))
        found, _ = self.compare("a.json", "b.json", status=1)
        row = found["rows"][-1]
        self.assertEqual((row["workload"], row["base_failed"], row["new_failed"]),
                         ("v", False, True))

    def test_the_machine_is_not_blamed_for_a_solution_that_may_have_slept(self):
        for role, is_blamed in ("engine", True), ("solution", False):
            name = self.rewrite("x.json", 2000000, wall=7, row={"role": role})
            _, messages = self.compare(name, name)
            self.assertEqual("busy machine" in messages, is_blamed)
            self.assertEqual("A solution slept, or" in messages, not is_blamed)

    def test_different_digests_fail(self):
        self.assertEqual(self.verdict(1000000, row={"digest": "0" * 16}, status=1)[0],
                         "wrong answer")

    def test_the_files_of_earlier_releases_still_compare(self):
        paths = list(CASES.glob("saved/*/bench.json"))
        self.assertEqual(len(paths), 2)
        for path in paths:
            found, _ = self.compare(path, path)
            ratios = {row["ratio"] for row in found["rows"] if row["verdict"] != "not comparable"}
            self.assertEqual(ratios, {1})

    def test_damaged_files(self):
        for ns, changes, message in ((1, {"context": {"gridmill_format": 2}}, "newer gridmill"),
                                     (1, {"row": {"threads": "1"}}, 'rows[0]: "threads"'),
                                     (1, {"row": {"cells": 0}}, "benchmarks[0]"),
                                     (0, {}, "benchmarks[0]"),
                                     (1, {"row": {"role": "baseline"}}, "no timed row in common")):
            done = self.gridmill("compare", "base.json", self.rewrite("x", ns, **changes), status=2)
            self.assertIn(message, done.stderr)
