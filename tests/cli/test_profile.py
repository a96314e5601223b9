import os
import re
import shlex
import shutil
import unittest
from xml.etree import ElementTree

from harness import CASES, GRIDMILL, TESTS, CommandTest
from profiling import SOLUTIONS, TINY, first_row, hottest_line, needs_perf, perf_works

BRIEF = ("--seconds", 0.05)
BEFORE = ("--solver", SOLUTIONS / "before.c")
AFTER = ("--solver", SOLUTIONS / "after.c")
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}


class WithoutPerf(CommandTest):
    def test_a_batch_gets_every_instance_beside_a_slow_solver(self):
        solve = f"{shlex.quote(GRIDMILL)} solve"
        text = self.gridmill("profile", "light-small", *BRIEF, "--threads", 1, "--no-perf",
                             "--solver", f"batch:{solve}", "--solver", f"cmd:{solve}").stdout
        batch, command = re.findall(r"Solved: ([\d,]+) instance", text)
        self.assertEqual(batch, "19,532")
        self.assertLess(int(command.replace(",", "")), 1000)

    def test_phases_threads_memory_and_counters(self):
        flags = ("light", "--size", "200x200", "--count", 20)
        text = self.gridmill("profile", *flags, *BRIEF, "--threads", 2, "--no-perf").stdout
        self.assertRegex(text, r"\Aauto takes [\d.]+ .s an instance of light")
        self.assertLessEqual(max(map(len, text.splitlines())), 80)
        digest = self.gridmill("solve", "--generate", *flags, "--output", "digest").stdout
        self.assertIn(digest.strip(), text)
        shares = {phase: float(share)
                  for share, phase in re.findall(r"(?m)^ *([\d.]+)% .* ([a-z]+)$", text)}
        self.assertEqual(list(shares), ["generate", "pack", "solve", "finish", "write", "idle"])
        self.assertAlmostEqual(sum(shares.values()), 100, delta=0.5)
        self.assertGreater(shares["solve"], 0)
        busy = map(float, re.search(r"Threads busy: ([\d.]+)%, ([\d.]+)%", text).groups())
        self.assertAlmostEqual(sum(busy) / 2, 100 - shares["idle"], delta=0.5)
        self.assertRegex(text, r"Peak memory: [\d.]+ .iB.\n- Page faults: [\d,]+ minor")
        self.assertRegex(text, r"No hardware counters: \w|cycles: [\d.,]+ an instance")

    def test_the_serial_share_gives_the_most_that_cores_could_gain(self):
        self.write("a.txt", self.gridmill("gen", "forklift-few", "--count", 200).stdout)
        text = self.gridmill("profile", "--input", "a.txt", *BRIEF, "--threads", 1,
                             "--no-perf").stdout
        found = re.search(r"Serial share: ([\d.]+)%.* ([\d.,]+)× \(computed, not measured\)",
                          " ".join(text.split()))
        share, gain = float(found[1]), float(found[2].replace(",", ""))
        self.assertAlmostEqual(share * gain, 100, delta=1.5)

    def test_input_from_a_pipe_is_read_and_checked(self):
        flags = ("--input", "-", *BRIEF, "--no-perf")
        done = self.gridmill("profile", *flags, stdin=(CASES / "official.jsonl").read_bytes())
        self.assertRegex(done.stdout, r"(?s) read\n.*3 instances.* read\n.*2 instances")
        self.gridmill("profile", *flags, stdin='{"grid": ["S"], "expected": [4]}', status=2)
        done = self.gridmill("profile", *flags, stdin="light 1 2\nSX\n", status=2)
        self.assertIn(":2:2:", done.stderr)

    def test_what_cannot_be_profiled_exits_2(self):
        self.gridmill("profile", "forklift", "--kernel", "sweep", status=2)
        done = self.gridmill("profile", "--kernel", "auto,reference,sweep", status=2)
        self.assertIn("one solver, or two", done.stderr)

    def test_a_missing_or_broken_perf_is_named_and_spares_the_old_file(self):
        flags, bare = ("light", "--count", 1, *BRIEF), {**os.environ, "PATH": str(self.folder)}
        self.assertRegex(self.gridmill("profile", *flags, env=bare).stdout, "perf.* not installed")
        done = self.gridmill("profile", *flags, "--out", "s", env=bare, status=3)
        self.assertEqual(done.stdout, "")
        self.write("perf", "#!/bin/sh\necho unknown option >&2\nexit 129\n")
        self.write("s", "main;solve 5\n")
        done = self.gridmill("profile", *flags, "--out", "s", env=bare, status=3)
        self.assertIn("unknown option", done.stderr)
        self.assertEqual((self.folder / "s").read_text(), "main;solve 5\n")

    def test_out_replaces_only_a_file_of_its_kind(self):
        others = {"a.c": "int x;\n", "a.txt": "Ann 5\nBob 7\n", "a.csv": "1;2 3\n",
                  "a.html": "<!DOCTYPE html>\n<p>Mine</p>\n", "a.svg": "<svg></svg>\n"}
        for name, text in others.items():
            done = self.gridmill("profile", "--out", self.write(name, text), status=2)
            self.assertIn("so it is kept", done.stderr)
            self.assertEqual((self.folder / name).read_text(), text)

    def test_calls_are_warm_unless_fresh_is_given(self):
        flags = ("profile", *TINY, *BRIEF, *AFTER, "--no-perf")
        self.assertIn(", warm,", self.gridmill(*flags).stdout)
        self.assertIn("from fresh state", self.gridmill(*flags, "--fresh").stdout)

    def test_a_solution_that_goes_wrong_after_its_trial_is_tried_from_fresh_state(self):
        flags = ("--size", "4x4", "--count", 1, "--seconds", 0.5, "--no-perf")
        done = self.gridmill("profile", *flags, "--solver", TESTS / "solutions/timing/wears-out.c")
        self.assertIn("wears-out.c is right from fresh state", done.stderr)
        self.assertIn("from fresh state", " ".join(done.stdout.split()))

    def test_a_wrong_solution_gets_a_counterexample_and_no_profile(self):
        wrong = TESTS.parent / "docs/examples/wrong.py"
        text = self.gridmill("profile", "--solver", wrong, *BRIEF, status=1).stdout
        self.assertRegex(text, r"(?s)\Awrong.py FAILED.*wrong answer.*expected")
        self.assertNotIn("an instance", text)


@needs_perf
class WithPerf(CommandTest):
    def test_a_kernel_s_stacks_are_all_that_is_left(self):
        flags = ("--input", CASES / "forklift.txt", "--kernel", "reference", "--threads", 1, *BRIEF)
        for _ in "new", "replaced":
            self.gridmill("profile", *flags, "--out", "stacks",
                          env={**os.environ, "TMPDIR": str(self.folder)})
        self.assertEqual(os.listdir(self.folder), ["stacks"])
        stacks = (self.folder / "stacks").read_text()
        self.assertRegex(stacks, r"\A(\S.* \d+\n)+\Z")
        self.assertRegex(stacks, "gm_forklift_reference")

    def assert_finds_spin(self, text):
        self.assertEqual(first_row(text, "function"), "spin")
        self.assertEqual(first_row(text, "line"), hottest_line("before.c") + " in spin")

    def test_inlined_code_has_its_own_name_line_and_callers(self):
        text = self.gridmill("profile", *TINY, *BEFORE, "--out", "stacks").stdout
        self.assert_finds_spin(text)
        self.assertLessEqual(max(map(len, text.splitlines())), 80)
        stacks = (self.folder / "stacks").read_text()
        self.assertRegex(stacks, r"\Aforklift[^;]*;solution;descend;spin \d+\n")
        self.assertNotIn("gridmill", stacks)
        counted = sum(int(line.split()[-1]) for line in stacks.splitlines())
        self.assertIn(f"from {counted:,} samples", text)

    def test_fresh_calls_are_sampled_and_the_rest_is_counted(self):
        text = self.gridmill("profile", *TINY, *BEFORE, "--fresh").stdout
        self.assert_finds_spin(text)
        self.assertRegex(text, r"Left\sout:\s[\d,]+\smore")

    def test_a_library_s_time_goes_to_the_line_that_calls_it(self):
        text = self.gridmill("profile", *TINY, "--solver", SOLUTIONS / "sorts.cpp").stdout
        self.assertEqual(first_row(text, "function"), "std::__introsort_loop")
        self.assertEqual(first_row(text, "line"), hottest_line("sorts.cpp") + " in sort_noise")

    def test_two_solvers_show_the_largest_change_first(self):
        text = self.gridmill("profile", *TINY, *BEFORE, *AFTER, "--out", "a.svg").stdout
        self.assertRegex(text, r"(?s)\Abefore.c takes .*after.c\stakes .*change\sis\sin\sspin\.")
        self.assertRegex(text, r"function +before +after +change\nspin +[\d.]+ .s +- +-[\d.]+ .s\n")
        boxes = ElementTree.parse(self.folder / "a.svg").findall("{*}svg")
        colours = {box.findtext("{*}text"): box.find("{*}rect").get("fill") for box in boxes}
        red, _, blue = bytes.fromhex(colours["spin"][1:])
        self.assertGreater(blue, red + 100)

    def test_inlined_code_is_not_new_beside_a_build_that_cannot_tell_it(self):
        text = self.gridmill("profile", *TINY, "--solver", f"CFLAGS=-g0 {SOLUTIONS}/before.c",
                             *BEFORE).stdout
        changes, before, after = re.split("Before: |After: ", text)
        self.assertRegex(changes, r"(?m)^descend +[\d.]+ .s +[\d.]+ .s ")
        self.assertNotIn("spin", changes)
        self.assertIn("built without -g", before)
        self.assertIn(hottest_line("before.c"), after)

    def test_a_file_s_name_stays_text_on_the_page(self):
        name = "<i>&\x1b.c"
        shutil.copy(SOLUTIONS / "before.c", self.folder / name)
        shutil.copy(SOLUTIONS / "answer.h", self.folder)
        text = self.gridmill("profile", *TINY, "--solver", name, "--out", "a.html").stdout
        page = (self.folder / "a.html").read_text()
        self.assertNotIn("\x1b", text + page)
        self.assertNotIn("<i>", page)
        self.assertRegex(page, r"(?s)<svg.*>spin</text>.*<table.*&lt;i&gt;&amp;.\.c:\d+ in spin")

    def test_a_command_s_own_processes_are_sampled(self):
        for kind in "cmd", "batch":
            text = self.gridmill("profile", "light", "--count", 2, "--seconds", 0.1, "--solver",
                                 f"{kind}:{GRIDMILL} solve --kernel reference").stdout
            self.assertRegex(text, r"% .*s  (gm_light_reference|follow)")

    @unittest.skipUnless(os.getuid() == 0 and perf_works(**NOBODY),
                         "only root can become another user, whom perf must allow")
    def test_an_ordinary_user_gets_the_same(self):
        for path in GRIDMILL, SOLUTIONS / "before.c", SOLUTIONS / "answer.h":
            shutil.copy(path, self.folder)
        self.folder.chmod(0o777)
        env = {"PATH": os.defpath, "HOME": str(self.folder)}
        self.assert_finds_spin(self.gridmill("profile", *TINY, "--solver", "before.c", env=env,
                                             executable=self.folder / "gridmill", **NOBODY).stdout)
