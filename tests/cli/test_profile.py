import os
import re

from harness import CASES, CommandTest

BRIEF = ("--seconds", 0.05)


class ProfileTest(CommandTest):
    def test_phases_threads_memory_and_counters(self):
        flags = ("light", "--size", "200x200", "--count", 20)
        text = self.gridmill("profile", *flags, *BRIEF, "--threads", 2, "--no-perf").stdout
        digest = self.gridmill("solve", "--generate", *flags, "--output", "digest").stdout
        self.assertIn("digest " + digest, text)
        shares = {phase: float(share)
                  for phase, share in re.findall(r"(?m)^([a-z]+) +[\d.]+ +([\d.]+)%", text)}
        self.assertEqual(list(shares), ["generate", "pack", "solve", "finish", "write", "idle"])
        self.assertAlmostEqual(sum(shares.values()), 100, delta=0.5)
        self.assertGreater(shares["solve"], 0)
        busy = [float(share) for share in re.findall(r"(?m)^ +\d +[\d.]+ +([\d.]+)%$", text)]
        self.assertEqual(len(busy), 2)
        self.assertAlmostEqual(sum(busy) / 2, 100 - shares["idle"], delta=0.5)
        self.assertRegex(text, r"peak memory +[\d.]+ MiB\npage faults +[1-9][\d,]* minor")
        for name in ("cycles", "instructions", "branch misses", "cache misses"):
            self.assertRegex(text, rf"\n{name} +(not counted: \w|[\d.,]+, or )")

    def test_input_from_a_pipe_is_read_and_checked(self):
        flags = ("--input", "-", *BRIEF, "--no-perf")
        done = self.gridmill("profile", *flags, stdin=(CASES / "official.jsonl").read_bytes())
        self.assertRegex(done.stdout, r"(?s)5 instances.*\nread ")
        self.gridmill("profile", *flags, stdin='{"grid": ["S"], "expected": [4]}', status=1)
        done = self.gridmill("profile", *flags, stdin="light 1 2\nSX\n", status=2)
        self.assertIn(":2:2:", done.stderr)

    def test_a_kernel_of_the_other_problem_exits_2(self):
        self.gridmill("profile", "forklift", "--kernel", "sweep", status=2)

    def test_without_perf_it_says_so(self):
        flags, bare = ("light", "--count", 1, *BRIEF), {**os.environ, "PATH": str(self.folder)}
        self.assertRegex(self.gridmill("profile", *flags, env=bare).stdout, "perf.* not installed")
        done = self.gridmill("profile", *flags, "--out", "s", env=bare, status=3)
        self.assertEqual(done.stdout, "")

    def test_perf_finds_the_kernel_and_leaves_only_the_stacks(self):
        flags = ("--input", CASES / "forklift.txt", "--kernel", "reference", "--threads", 1, *BRIEF)
        env = {**os.environ, "TMPDIR": str(self.folder)}
        text = self.gridmill("profile", *flags, env=env).stdout
        if "No hottest functions" in text:
            self.skipTest(text.splitlines()[-1])
        self.assertRegex(text, r"share +samples +function\n *[\d.]+% +\d+ +\S")
        self.gridmill("profile", *flags, "--out", "stacks", env=env)
        self.assertEqual(os.listdir(self.folder), ["stacks"])
        stacks = (self.folder / "stacks").read_text()
        self.assertRegex(stacks, r"\A(\S.* \d+\n)+\Z")
        self.assertRegex(stacks, "gm_runner_run;.*gm_forklift_reference")
