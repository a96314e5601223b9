"""`bench`: its rows, its checks and its files."""
import csv
import json
import os
import pty
import re
import resource
import shutil
import signal
import socket
import subprocess
import time
import unittest

from harness import BUILDS, CASES, GRIDMILL, TESTS, CommandTest, heed_ctrl_c, planted

BRIEF = ("--seconds", 0.001)
ALONE = (*BRIEF, "--threads", 1, "--budget", 0)
TINY = ("--size", "24x24", "--count", 6)
SHARED = ("--size", "100x100", "--count", 64, *BRIEF)  # enough work for two threads
RIGHT = TESTS / "solutions/timing/right.c"


class BenchTest(CommandTest):
    def bench(self, *args, **options):
        return json.loads(self.gridmill("bench", *args, "--output", "json", **options).stdout)

    def rows(self, *args, **options):
        rows = self.bench(*args, **options)["rows"]
        return {(row["kernel"], row["threads"]): row for row in rows}


class Rows(BenchTest):
    def test_a_file_does_not_pass_for_a_row_that_bench_adds(self):
        for name in "reference", "auto", "read":
            shutil.copy(TESTS / "solutions/light.py", self.folder / name)
            done = self.gridmill("bench", "light", *TINY, *BRIEF, "--threads", 1, "--solver", name,
                                 "--output", "json")
            self.assertEqual([row["kernel"] for row in json.loads(done.stdout)["rows"]],
                             ["reference", f"solver {name}", "auto", "read"])

    def test_verbose_has_the_baselines_the_engine_and_the_share_left(self):
        text = self.gridmill("bench", "forklift", *SHARED, "--threads", "1,2", "--verbose").stdout
        self.assertRegex(text, r"64 instances of 100.100, \d+% of the\scontainers\sleft")
        self.assertRegex(text, r"ns/cell +CPU ns/cell +instances/s +vs reference +vs plain")
        for row in "reference +1", "plain +1", r"auto \(\S+\) +1", r"auto \(\S+\) +2", "read.* 1":
            self.assertRegex(text, rf"\n{row} +[\d.,]+ +[\d.,]+ ")

    def test_every_row_has_the_digest_of_solve(self):
        for problem, size, declining in (("light", "20x31", {"line"}), ("light", "1x620", set()),
                                         ("forklift", "20x31", set())):
            flags = (problem, "--size", size, "--count", 5, "--first", 3, "--seed", 2**64 - 1)
            digest = self.gridmill("solve", "--generate", *flags, "--output", "digest").stdout
            rows = self.rows(*flags, *ALONE, "--kernel", "all")
            names = set(self.gridmill("kernels", problem, "--names").stdout.split())
            self.assertEqual({kernel for kernel, _ in rows},
                             {"auto", "read", *names} - {"reference", "plain"})
            del rows["read", 1]
            for kernel in declining:
                self.assertIn("cannot take", rows.pop((kernel, 1))["note"])
            for row in rows.values():
                self.assertEqual((row["digest"], row["seed"], row["checked_by"], row["timing"]),
                                 (digest.strip(), str(2**64 - 1), "reference+verifier+invariants",
                                  "warm"))

    def test_a_baseline_over_its_budget_is_abandoned_and_says_so(self):
        rows = self.rows("forklift-peel", "--size", "700x700", "--count", 1, *BRIEF, "--threads", 1,
                         "--budget", 0.02)
        self.assertIn("--budget", rows["reference", 1]["note"])
        self.assertEqual(rows["reference", 1]["instances"], 0)
        self.assertEqual((rows["auto", 1]["checked_by"], rows["auto", 1]["reference_on"]),
                         ("verifier+invariants", "none of them"))

    def test_a_row_tells_the_threads_that_ran(self):
        flags = ("forklift", *SHARED, "--threads", "1,2", "--budget", 0)
        for setting, threads in (({"OMP_THREAD_LIMIT": "1"}, {1}),
                                 ({"OMP_DYNAMIC": "true"}, {1, 2})):
            saved = self.bench(*flags, env={**os.environ, **setting})
            self.assertEqual({row["threads"] for row in saved["rows"]}, threads)
            self.assertEqual(any("only 1 ran" in line for line in saved["warnings"]),
                             threads == {1})

    def test_two_threads_get_every_cpu_though_openmp_has_pinned_us(self):
        self.bench("forklift", *SHARED, "--solver", BUILDS / "lists-cpus", "--threads", 2,
                   "--budget", 0, env={**os.environ, "OMP_PROC_BIND": "true"})
        self.assertEqual(set((self.folder / "cpus").read_text().split()),
                         {str(len(os.sched_getaffinity(0)))})

    def test_threads_are_bound_only_if_they_need_every_cpu(self):
        cpus = sorted(os.sched_getaffinity(0))[:2]
        script = self.write("tells", '#!/bin/sh\necho "${OMP_PROC_BIND-free}" >>binding\n'
                                     'exec "$GRIDMILL" "$@"\n')
        for threads in 1, 2, 3:
            self.bench("forklift", *SHARED, "--solver", f"./{script}", "--threads", threads,
                       "--budget", 0, preexec_fn=lambda: os.sched_setaffinity(0, cpus))
            binding = self.folder / "binding"
            self.assertEqual("true" in binding.read_text(), threads == len(cpus) == 2)
            binding.unlink()

    def test_google_benchmark_s_settings_change_nothing(self):
        names = "REPORT_AGGREGATES_ONLY", "DISPLAY_AGGREGATES_ONLY", "LIST_TESTS", "DRY_RUN"
        rows = self.rows("light", *TINY, *ALONE,
                         env={**os.environ, "BENCHMARK_FILTER": "nothing",
                              **{"BENCHMARK_" + name: "true" for name in names}})
        self.assertEqual(rows["auto", 1]["instances"], 6)

    def test_peak_memory_is_the_row_s_own(self):
        rows = self.rows("light", "--size", "1024x1024", "--count", 1, *BRIEF, "--threads", 1,
                         "--kernel", "sweep", "--budget", 600)
        self.assertGreater(rows["reference", 1]["peak_bytes"], rows["sweep", 1]["peak_bytes"])

    def test_csv_has_a_line_for_each_point_of_a_sweep(self):
        shutil.copytree(RIGHT.parent, self.folder, dirs_exist_ok=True)
        shutil.copy(RIGHT, self.folder / "=1+1.c")
        text = self.gridmill("bench", "forklift", "--letters", "4,8,26", *TINY, *ALONE, "--solver",
                             "=1+1.c", "--output", "csv").stdout
        rows = [row for row in csv.DictReader(text.splitlines()) if row["solver"] != "read"]
        self.assertEqual([(row["sweep_flag"], row["sweep_value"], row["solver"]) for row in rows],
                         [("letters", value, solver) for value in ("4", "8", "26")
                          for solver in ("'=1+1.c", "kernel:auto")])
        self.assertTrue(all(float(row["ns_per_cell"]) > 0 for row in rows))

    def test_a_sweep_of_sizes_gives_each_solver_an_exponent(self):
        for sizes in "16x16,32x32,64x64", "16X16,32x32":
            text = self.gridmill("bench", "light", "--size", sizes, "--count", 2, *BRIEF,
                                 "--threads", 1).stdout
            for solver in "reference", "auto":
                self.assertRegex(text, rf"(?s)exponent.*\b{solver}\b[^\n]* -?\d\.\d\d")

    def test_the_result_file_names_its_origin(self):
        context = self.bench("light", *TINY, *ALONE,
                             env={**os.environ, "GRIDMILL_CPU": "portable"})["context"]
        self.assertEqual((context["gridmill_format"], context["complete"]), (1, True))
        self.assertEqual(context["instruction_set"], "portable")
        self.assertRegex(context["commit"], r"^([0-9a-f]{12,}(-dirty)?|unknown)$")
        self.assertRegex(context["compiler"], r"^\w+ \d+\.")
        self.assertTrue(context["cpu"] and context["flags"])

    def test_bad_usage(self):
        for args, message in ((("light", "--suite", "quick"), "only one"),
                              (("--size", "9x9"), "needs a workload"),
                              (("--threads", "2,1"), "rising"),
                              (("--threads", "1,"), "rising"),
                              (("--kernel", "auto,nope"), "no kernel 'nope'"),
                              (("forklift", *TINY, *ALONE, "--kernel", "sweep"), "timed none"),
                              (("light", "--solver", RIGHT), "another problem"),
                              (("--input", "absent"), "absent")):
            self.assertIn(message, self.gridmill("bench", *args, status=2).stderr)


class Checks(BenchTest):
    def test_a_slip_gets_its_remedy(self):
        for words, remedy in ((("bench", RIGHT), "needs --solver"),
                              (("stress", "cmd:true"), "needs --solver"),
                              (("history", RIGHT, "HEAD~2..HEAD"), "needs --solver"),
                              (("bench", "--output", "r.json"), "--out saves a file"),
                              (("compare", "--solver", RIGHT), "Usage: gridmill compare BASE NEW"),
                              (("compare", RIGHT, "kernel:sweep"), "solves forklift, but")):
            self.assertIn(remedy, self.gridmill(*words, status=2).stderr)

    def test_a_terminal_gets_messages_that_fit(self):
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
            subprocess.run([GRIDMILL, "bench", "light-lrage"], stderr=terminal)
            lines = screen.read(1 << 16).splitlines()
        self.assertIn(b"light-large", b" ".join(lines))
        self.assertLessEqual(max(map(len, lines)), 80)

    def test_the_progress_line_is_cut_between_characters(self):
        name = self.write("창고" * 30 + ".txt", self.gridmill("gen", "forklift").stdout)
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
            subprocess.run([GRIDMILL, "bench", "--input", name, "--seconds", "1", "--budget", "0"],
                           cwd=self.folder, stdout=subprocess.DEVNULL, stderr=terminal)
            shown = screen.read(1 << 16).decode(errors="replace")
        line = re.search(r"\r([^\r]+)\033\[K", shown)[1]
        self.assertRegex(line, "[창고]$")
        self.assertIn(len(line) + len(re.findall("[창고]", line)), (78, 79))

    def test_a_faulty_kernel_gives_no_result_and_exits_1(self):
        for fault, cause in ("wrong", "digest"), ("flaky", "digest|change"), ("crash", "signal 6"):
            saved = self.bench("light", *TINY, *ALONE, "--kernel", "sweep", status=1,
                               **planted(fault + ":sweep"))
            self.assertRegex(saved["rows"][0]["note"], f"^FAILED: .*({cause})")
            self.assertEqual([run for run in saved["benchmarks"] if "sweep" in run["name"]], [])

    def test_faults_that_only_large_instances_show(self):
        for fault, kernel, workload in (("long-cycles:all", "auto", ("light-large", "--first", 1)),
                                        ("large:frontier", "frontier",
                                         ("forklift-few", "--size", "2100x2100", "--requests", 9))):
            done = self.gridmill("bench", *workload, "--count", 1, *ALONE, "--kernel", kernel,
                                 status=1, **planted(fault))
            self.assertIn(f"kernel:{kernel} failed its check", done.stderr)

    def test_a_reference_that_disputes_the_verifier_blames_nobody(self):
        done = self.gridmill("bench", "light", "--size", "1200x1200", "--count", 2, *ALONE,
                             "--kernel", "reference", status=3, **planted("wrong:reference"))
        self.assertIn("gridmill itself is faulty", done.stderr)


class Inputs(BenchTest):
    def test_too_many_instances_of_mixed_sizes_are_refused_at_once(self):
        self.gridmill("bench", "light-mixed", "--count", 10**15, status=3)

    def test_a_maze_that_the_verifier_has_no_room_for_is_refused(self):
        """The machine seems to have 2 MiB, which holds the cells but not the outside's edge."""
        self.write("small.c", "#include <unistd.h>\nlong __sysconf(int);\n"
                   "long sysconf(int name) { return name == _SC_PHYS_PAGES ?\n"
                   "(2 << 20) / __sysconf(_SC_PAGESIZE) : __sysconf(name); }\n")
        subprocess.run("cc -shared -fPIC small.c -o small.so".split(), cwd=self.folder, check=True)
        small = {**os.environ, "LD_PRELOAD": str(self.folder / "small.so"),
                 "ASAN_OPTIONS": "verify_asan_link_order=0"}
        words = "--size", "1000x1000", "--count", 1, *ALONE
        self.gridmill("bench", "forklift-peel", *words, env=small)
        done = self.gridmill("bench", "forklift", "--family", "corridors", *words, env=small,
                             status=3)
        self.assertIn("too large to check", done.stderr)

    def test_errors_name_the_input_as_solve_does(self):
        both = 'light 1 1\nS\n{"storage": ["A"], "requests": [], "expected": 7}\n'
        for text, place in ("light 1 2\nSX\n", "<stdin>:2:2: "), (both, "<stdin>:3:1: "):
            done = self.gridmill("bench", "--input", "-", *ALONE, stdin=text, status=2)
            self.assertIn(f"gridmill: {place}", done.stderr)

    def test_standard_input_may_be_a_socket_that_never_blocks(self):
        for name in "-", "/dev/stdin":
            ours, theirs = socket.socketpair()
            with ours, theirs:
                theirs.setblocking(False)
                words = ["bench", "--input", name, *ALONE, "--output", "json"]
                child = subprocess.Popen([GRIDMILL, *map(str, words)], stdin=theirs, text=True,
                                         stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
                time.sleep(0.2)  # so that its first read finds nothing
                ours.sendall(b"light 1 2\nSL\n")
            output = child.communicate()[0]
            self.assertEqual(child.returncode, 0)
            self.assertEqual(json.loads(output)["rows"][0]["cells"], 2)

    def test_a_file_or_a_pipe_of_both_problems(self):
        official = CASES / "official.jsonl"
        from_file = self.bench("--input", official, *ALONE)["rows"]
        from_pipe = self.bench("--input", "-", *ALONE, stdin=official.read_bytes())["rows"]
        digests = [{row["problem"]: int(row["digest"], 16) for row in rows
                    if row["kernel"] == "auto"} for rows in (from_file, from_pipe)]
        self.assertEqual(digests[0], digests[1])
        whole = self.gridmill("solve", official, "--output", "digest").stdout
        self.assertEqual(sum(digests[0].values()) % 2**64, int(whole, 16))

    def test_bad_input_is_nobody_s_fault(self):
        for text, message in (("light 1 2\nSX\n", "in.txt:2:2:"), ("", "no instance"),
                              ('\n{"grid": ["S"], "expected": [4]}', "in.txt:2:.*expected answer")):
            self.write("in.txt", text)
            done = self.gridmill("bench", "--input", "in.txt", *ALONE, status=2)
            self.assertRegex(done.stderr, message)

    def test_a_file_that_changes_is_nobody_s_fault(self):
        self.write("in.txt", "forklift 2 2 1\nAB\nBA\nA\n")
        command = f"cmd:echo 'forklift 2 2 1 AA AA A' | tr ' ' '\\n' >in.txt; {GRIDMILL} solve"
        done = self.gridmill("bench", "--input", "in.txt", "--solver", command, *ALONE, status=2)
        self.assertNotIn("failed its check", done.stderr)

    def test_a_file_name_stays_text(self):
        name = os.fsdecode(b"a|b\xff\x1b[31m%s.txt")
        (self.folder / name).write_text("light 1 1\nS\n")
        done = self.gridmill("bench", "--input", name, *ALONE, "--output", "markdown", "--out", "r")
        self.assertIn("a\\|b\ufffd", done.stdout)
        self.assertNotIn("\x1b", done.stdout + done.stderr)
        self.assertIn("%s.txt", json.loads((self.folder / "r").read_text())["rows"][0]["workload"])


class Files(BenchTest):
    def save(self, name):
        self.gridmill("bench", "light", *TINY, *ALONE, "--out", name)
        return (self.folder / name).read_text()

    def test_a_bad_path_is_refused_before_the_work(self):
        done = self.gridmill("bench", "light", *TINY, "--out", "absent/r.json", status=3)
        self.assertEqual(done.stdout, "")

    def test_a_closed_pipe_does_not_cost_the_file(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        self.gridmill("bench", "light", *TINY, *ALONE, "--out", "r.json", stdout=writer)
        self.assertTrue(json.loads((self.folder / "r.json").read_text())["context"]["complete"])

    def interrupt(self):
        """Presses Ctrl-C once forklift's rows are finished, while light's hang."""
        words = ["bench", "forklift", "light", *TINY, *ALONE, "--solver", BUILDS / "stalls"]
        with subprocess.Popen([GRIDMILL, *map(str, words), "--out", "r.json"], cwd=self.folder,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                              preexec_fn=heed_ctrl_c) as run:
            while not (self.folder / "stalled").exists() and run.poll() is None:
                time.sleep(0.01)
            run.send_signal(signal.SIGINT)
        self.assertEqual(run.returncode, -signal.SIGINT)

    def test_ctrl_c_keeps_the_finished_rows(self):
        self.interrupt()
        saved = json.loads((self.folder / "r.json").read_text())
        self.assertFalse(saved["context"]["complete"])
        self.assertEqual({row["problem"] for row in saved["rows"]}, {"forklift"})

    def test_only_a_finished_and_sound_run_replaces_a_baseline(self):
        def fail_a_check():
            self.gridmill("bench", "light", *TINY, *ALONE, "--kernel", "sweep", "--out", "r.json",
                          status=1, **planted("wrong:sweep"))

        baseline = self.save("r.json")
        for spoil in self.interrupt, fail_a_check:
            spoil()
            self.assertEqual((self.folder / "r.json").read_text(), baseline)
            self.assertTrue(json.loads((self.folder / "r.partial.json").read_text())["rows"])
            (self.folder / "r.partial.json").unlink()
        self.assertNotEqual(self.save("r.json"), baseline)

    def test_a_file_of_another_kind_is_never_replaced(self):
        self.save("base.json")
        shutil.copy(RIGHT, self.folder)
        shutil.copy(CASES / "official.jsonl", self.folder / "cases.json")
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        for words in ("bench --out right.c", "bench --out cases.json",
                      "compare kernel:auto kernel:auto --out base.json",
                      "history HEAD~1..HEAD --out base.json"):
            self.assertIn("so it is kept", self.gridmill(*words.split(), status=2).stderr)
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_no_file_that_is_read_is_overwritten(self):
        self.save("base.json")
        (self.folder / "link").symlink_to("base.json")
        os.link(self.folder / "base.json", self.folder / "twin")
        for name in "./base.json", "link", "twin":
            done = self.gridmill("bench", "--input", "base.json", "--out", name, status=2)
            self.assertIn("will not overwrite", done.stderr)

    @unittest.skipIf(os.environ.get("GRIDMILL_SANITIZE"), "sanitizers need their address space")
    def test_out_of_memory_exits_3_and_leaves_the_old_file(self):
        baseline = self.save("r.json")
        for problem, size in ("forklift", "20000x20000"), ("light", "9000000x9000000"):
            done = self.gridmill(
                "bench", problem, "--size", size, "--out", "r.json", status=3,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (256 << 20,) * 2))
            self.assertIn("out of memory", done.stderr)
        self.assertEqual((self.folder / "r.json").read_text(), baseline)
