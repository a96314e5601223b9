"""A small run of every command, and what may become of it when the system fails."""
import collections
import json
import os
import shlex
import shutil
import subprocess
import time

from harness import CASES, GRIDMILL, TESTS, CommandTest

# Their output is always the same.
EXACT = [
    "kernels",
    "gen forklift --count 3",
    "gen light --size 40x40 --count 2 --format json",
    "solve text.txt --threads 1",
    "solve text.txt --threads 2 --output json",
    "solve text.txt --threads 1 --kernel reference --output digest",
    "solve official.jsonl --threads 1",
    "solve long.json --threads 1 --output json",
    "solve pasted.txt --threads 1 --trace",
    "solve --generate forklift-few --size 200x200 --threads 1",
    "solve --generate light --size 2048x2048 --threads 2 --output digest",
    "render official.jsonl --pixels 64 --out out",
    "render --generate forklift --pixels 64 --out out",
]
# Their output has timings in it.
TIMED = [
    "bench forklift --size 8x8 --count 2 --seconds 0.001 --threads 1 --budget 0 --out out",
    "bench forklift --letters 4,8 --count 1 --seconds 0.001 --threads 1 --latency --output csv",
    "compare results.json results.json --out out",
    "compare kernel:reference kernel:auto forklift --count 2 --seconds 0.01",
    "profile forklift --count 2 --seconds 0.01 --threads 1 --no-perf",
    "stress forklift --cases 2 --seed 1",
    "judge kernel:plain --output json --out out",
    "stress --solver light.py --cases 2 --seed 1",
    "report results.json --out out",
]

Outcome = collections.namedtuple("Outcome", "status stdout stderr out")


class FaultTest(CommandTest):
    def setUp(self):
        super().setUp()
        text = "".join(self.gridmill("gen", problem, "--size", size, "--count", 2).stdout
                       for problem in ("light", "forklift") for size in ("5x7", "70x90"))
        (self.folder / "text.txt").write_text(text)
        shutil.copy(CASES / "official.jsonl", self.folder)
        shutil.copy(TESTS / "solutions/light.py", self.folder)
        (self.folder / "pasted.txt").write_text("storage=['AB', 'BA'], requests=['A', 'BB']\n",
                                                encoding="utf-16")
        # Jansson undoes the escape. Its buffer grows within these strings, or at their ends.
        (self.folder / "long.json").write_text("".join(
            json.dumps({"grid": ["S" * size], "seed": 1}).replace("S", r"\u0053", 1)
            for size in (9, 10, 25, 26, 100)))
        self.gridmill(*TIMED[0].split(), "--out", "results.json")
        (self.folder / "tmp").mkdir()
        self.inputs = set(map(str, self.folder.rglob("*")))

    def attempt(self, line, program=GRIDMILL, environment=(), tidy=True, **options):
        """Runs a command line, checks that it leaves no litter, and takes away its file `out`."""
        options = {"stdout": subprocess.PIPE, **options}
        done = subprocess.run([program, *shlex.split(line)], cwd=self.folder, timeout=120,
                              env={**os.environ, "TMPDIR": "tmp", **dict(environment)},
                              stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, **options)
        out = self.folder / "out"
        outcome = Outcome(done.returncode, done.stdout, done.stderr.decode(errors="replace"),
                          out.read_bytes() if out.exists() else None)
        out.unlink(missing_ok=True)
        deadline = time.monotonic() + 30  # after a sudden exit, the janitor tidies up
        while tidy and self.litter() and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertFalse(tidy and self.litter(), outcome.stderr)
        self.inputs |= self.litter()
        return outcome

    def litter(self):
        found = {os.path.join(folder, name) for folder, folders, files in os.walk(self.folder)
                 for name in folders + files}
        return found - self.inputs

    def sound(self, line, **options):
        outcome = self.attempt(line, **options)
        self.assertEqual(outcome.status, 0, outcome.stderr)
        return outcome

    def assert_right_or_refused(self, outcome, sound, exact):
        """The right result, or exit 3 with a message and nothing wrong printed or saved."""
        self.assertIn(outcome.status, (0, 3), outcome.stderr)
        if outcome.status == 3:
            self.assertRegex(outcome.stderr, "(gridmill|libgomp): .")
        elif sound.out:
            self.assertTrue(outcome.out)
        if exact:
            whole = outcome.status == 0
            self.assertEqual(outcome.stdout, sound.stdout[:None if whole else len(outcome.stdout)])
            self.assertIn(outcome.out, (sound.out, None))
