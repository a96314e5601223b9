import json
import os
import resource
import signal
import subprocess
import unittest

from harness import CASES, GRIDMILL, TESTS, CommandTest, planted

BRIEF = ("--seconds", 0.001)
TINY = ("--size", "24x24", "--count", 6, *BRIEF)
COMPARE_PY = "/usr/share/benchmark/compare.py"


def heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits it as ignored


class BenchTest(CommandTest):
    def bench(self, *args, **options):
        return json.loads(self.gridmill("bench", *args, "--output", "json", **options).stdout)

    def rows(self, *args, **options):
        rows = self.bench(*args, **options)["rows"]
        return {(row["kernel"], row["threads"]): row for row in rows}

    def test_table_has_the_baselines_the_engine_and_the_share_left(self):
        text = self.gridmill("bench", "forklift", *TINY, "--threads", "1,2").stdout
        self.assertRegex(text, r"6 instances of 24x24, \d+% of the containers left")
        self.assertRegex(text, r"ns/cell +instances/s +vs reference +vs plain")
        for row in ("reference +1", "plain +1", r"auto \(\w+\) +1", "read +1"):
            self.assertRegex(text, rf"\n{row} +[\d.,]+ +[\d.,]+ ")
        self.assertRegex(text, r"\nauto \(\w+\) +2 .*x \([\d.,]+-[\d.,]+\)")

    def test_every_row_has_the_digest_of_solve_from_another_kernel(self):
        for problem in ("light", "forklift"):
            flags = (problem, "--size", "20x31", "--count", 5, "--first", 3, "--seed", 2**64 - 1)
            digest = self.gridmill("solve", "--generate", *flags, "--output", "digest").stdout
            rows = self.rows(*flags, *BRIEF, "--kernel", "all", "--threads", 3, "--budget", 600)
            names = self.gridmill("kernels", problem, "--names").stdout.split()
            self.assertEqual({kernel for kernel, _ in rows}, {"auto", "read", *names})
            del rows["read", 1]
            for row in rows.values():
                self.assertEqual((row["digest"], row["seed"]), (digest.strip(), str(2**64 - 1)))
                self.assertIn(row["checked_by"], set(names) - set(row["chosen"].split("+")))

    def test_a_faulty_kernel_gives_no_result_and_exits_1(self):
        for fault, cause in (("wrong", "gives"), ("flaky", "change"), ("crash", "signal 6")):
            saved = self.bench("light", *TINY, "--kernel", "sweep", "--budget", 0, "--threads", 1,
                               status=1, **planted(fault + ":sweep"))
            self.assertRegex(saved["rows"][0]["note"], "^FAILED: .*" + cause)
            self.assertEqual([run for run in saved["benchmarks"] if "sweep" in run["name"]], [])

    def test_auto_is_not_checked_by_the_kernel_that_it_chose(self):
        chosen = self.rows("light", *TINY, "--budget", 0)["auto", 1]["chosen"]
        self.gridmill("bench", "light", *TINY, "--budget", 0, status=1,
                      **planted("wrong:" + chosen))

    def test_mixed_is_checked_by_both_of_its_parts(self):
        if "mixed" not in self.gridmill("kernels", "light", "--names").stdout:
            self.skipTest("no AVX2")
        for part in "sweep", "tiles":
            self.gridmill("bench", "light", *TINY, "--kernel", "mixed", "--budget", 0, status=1,
                          **planted("wrong:" + part))

    def test_a_baseline_over_its_budget_is_abandoned_and_says_so(self):
        rows = self.rows("forklift", *TINY, "--budget", 0.05, **planted("hang:reference"))
        self.assertIn("--budget", rows["reference", 1]["note"])
        self.assertEqual(rows["reference", 1]["instances"], 0)
        self.assertNotIn(rows["auto", 1]["checked_by"], ("", "reference"))

    def test_peak_memory_is_the_row_s_own(self):
        rows = self.rows("light", "--size", "1024x1024", "--count", 1, *BRIEF, "--threads", 1,
                         "--kernel", "sweep", "--budget", 600)
        self.assertGreater(rows["reference", 1]["peak_bytes"], rows["sweep", 1]["peak_bytes"])

    def test_a_file_or_a_pipe_of_both_problems(self):
        official = CASES / "official.jsonl"
        from_file = self.bench("--input", official, *BRIEF)["rows"]
        from_pipe = self.bench("--input", "-", *BRIEF, stdin=official.read_bytes())["rows"]
        digests = [{row["problem"]: int(row["digest"], 16) for row in rows
                    if row["kernel"] == "auto"} for rows in (from_file, from_pipe)]
        self.assertEqual(digests[0], digests[1])
        whole = self.gridmill("solve", official, "--output", "digest").stdout
        self.assertEqual(sum(digests[0].values()) % 2**64, int(whole, 16))

    def test_bad_and_unexpected_input(self):
        for text, status, message in (("light 1 2\nSX\n", 2, "in.txt:2:2:"),
                                      ("", 2, "no instance"),
                                      ('\n{"grid": ["S"], "expected": [4]}', 1, "line 2 expects")):
            (self.folder / "in.txt").write_text(text)
            done = self.gridmill("bench", "--input", "in.txt", *BRIEF, status=status)
            self.assertIn(message, done.stderr)

    def test_a_file_name_stays_text(self):
        name = os.fsdecode(b"a|b\xff\n%s.txt")
        (self.folder / name).write_text("light 1 1\nS\n")
        done = self.gridmill("bench", "--input", name, *BRIEF, "--output", "markdown", "--out", "r")
        self.assertIn(r"a\|b? %s.txt", done.stdout)
        self.assertEqual(json.loads((self.folder / "r").read_text())["rows"][0]["workload"],
                         "a|b? %s.txt")

    def test_a_solution_is_timed_on_its_contest_workload(self):
        rows = self.rows("--solution", TESTS / "solutions/forklift.py", *BRIEF, "--budget", 0)
        row = rows["forklift.py", 1]
        digest = self.gridmill("solve", "--generate", "forklift", "--count", row["instances"],
                               "--output", "digest").stdout.strip()
        self.assertEqual((row["workload"], row["chosen"], row["digest"]),
                         ("forklift-contest", "Python", digest))

    def test_a_bad_solution_gets_no_time(self):
        for code, workload, status, message in (
                ("def solution(grid): return [1]", "light", 1, "wrong answer"),
                ("def solution(grid): return [", "light", 1, "SyntaxError"),
                ("def solution(grid): return [1]", "forklift", 2, "another problem")):
            (self.folder / "mine.py").write_text(code)
            done = self.gridmill("bench", "--solution", "mine.py", workload, *TINY, status=status)
            self.assertIn(message, done.stderr)
            self.assertNotRegex(done.stdout, r"mine.py \(Python\) +1 +\d")

    def test_bad_usage(self):
        for args, message in ((("light", "--suite", "quick"), "only one"),
                              (("--size", "9x9"), "needs a workload"),
                              (("--threads", "2,1"), "rising"),
                              (("--threads", "1,"), "rising"),
                              (("--kernel", "auto,nope"), "no kernel 'nope'"),
                              (("forklift", *TINY, "--kernel", "sweep"), "timed none"),
                              (("--input", "absent"), "absent")):
            self.assertIn(message, self.gridmill("bench", *args, status=2).stderr)

    def test_the_result_file_names_its_origin(self):
        context = self.bench("light", *TINY)["context"]
        self.assertEqual((context["gridmill_format"], context["complete"]), (1, True))
        self.assertRegex(context["commit"], r"^([0-9a-f]{12,}(-dirty)?|unknown)$")
        self.assertRegex(context["compiler"], r"^\w+ \d+\.")
        self.assertTrue(context["cpu"] and context["flags"])

    @unittest.skipUnless(os.path.exists(COMPARE_PY), "needs libbenchmark-tools")
    def test_google_benchmark_s_compare_py_reads_it(self):
        for name in ("a.json", "b.json"):
            self.gridmill("bench", "light", *TINY, "--out", name)
        text = subprocess.check_output(["/usr/bin/python3", COMPARE_PY, "--no-color", "benchmarks",
                                        "a.json", "b.json"], cwd=self.folder, text=True)
        self.assertRegex(text, r"auto/threads:1_pvalue +[01]\.\d+")
        self.assertRegex(text, r"auto/threads:1_median +[-+]\d")

    def test_a_bad_path_is_refused_before_the_work(self):
        done = self.gridmill("bench", "light", *TINY, "--out", "absent/r.json", status=3)
        self.assertEqual(done.stdout, "")

    def test_a_closed_pipe_does_not_cost_the_file(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.gridmill("bench", "light", *TINY, "--out", "r.json", stdout=writer)
        self.assertTrue(json.loads((self.folder / "r.json").read_text())["context"]["complete"])

    def test_ctrl_c_keeps_the_finished_rows(self):
        command = [GRIDMILL, "bench", "forklift", "light", *map(str, TINY), "--out", "r.json"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, **planted("hang:sweep"),
                              preexec_fn=heed_ctrl_c) as run:
            next(line for line in run.stdout if line.startswith(b"read"))
            run.send_signal(signal.SIGINT)
        self.assertEqual(run.returncode, -signal.SIGINT)
        saved = json.loads((self.folder / "r.json").read_text())
        self.assertFalse(saved["context"]["complete"])
        self.assertEqual({row["problem"] for row in saved["rows"]}, {"forklift"})
        self.assertEqual(os.listdir(self.folder), ["r.json"])

    @unittest.skipIf(os.environ.get("GRIDMILL_SANITIZE"), "sanitizers need their address space")
    def test_out_of_memory_exits_3_and_leaves_the_old_file(self):
        (self.folder / "r.json").write_text("old")
        for size in ("20000x20000", "9000000x9000000"):
            done = self.gridmill(
                "bench", "light", "--size", size, "--out", "r.json", status=3,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (256 << 20,) * 2))
            self.assertIn("out of memory", done.stderr)
        self.assertEqual((self.folder / "r.json").read_text(), "old")


class BlockTest(CommandTest):
    """Later releases pair with this one, so these messages are permanent."""

    def ask(self, *requests):
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        return list(map(json.loads, self.gridmill("block", stdin=lines).stdout.splitlines()))

    def test_version_1(self):
        task = {"kernel": "reference", "threads": 2, "instances": 2}
        greeting, loaded, solved, timed = self.ask(
            {"do": "load", "workload": "light-small --count 3", "file": "", "problem": "light"},
            {"do": "solve", **task},
            {"do": "time", **task, "seconds": 0, "laps": 2, "a later key": 1})
        digest = self.gridmill("solve", "--generate", "light-small", "--count", 2,
                               "--output", "digest").stdout.strip()
        self.assertEqual(greeting["gridmill_block_protocol"], 1)
        self.assertLessEqual({"version", "commit", "compiler", "flags"}, set(greeting))
        self.assertEqual(loaded, {"instances": 3})
        self.assertGreater(solved.pop("ns"), 0)
        self.assertEqual(solved, {"digest": digest, "cells": 512, "kernels": "reference",
                                  "share_left": 0, "unexpected_line": 0})
        self.assertEqual((timed["digest"], timed["steady"]), (digest, True))
        self.assertEqual([(lap["passes"], lap["ns"] > 0, "cpu_ns" in lap) for lap in timed["laps"]],
                         [(1, True, True)] * 2)

    def test_a_bad_request_gets_an_error_and_the_next_an_answer(self):
        task = {"kernel": "auto", "threads": 1, "instances": 1}
        replies = self.ask(
            [], {"do": "solve", **task},
            {"do": "load", "workload": "light-small --seed", "file": "", "problem": ""},
            {"do": "load", "workload": "light-small", "file": "", "problem": ""},
            {"do": "time", **task, "seconds": 0, "laps": 65},
            {"do": "time", **task, "kernel": "nope", "seconds": 0, "laps": 1},
            {"do": "solve", **task})
        statuses = [reply.get("status") for reply in replies[1:]]
        self.assertEqual(statuses, [1, 1, 1, None, 1, 2, None])
