"""The machine's faults are not the solution's, and nothing that a solver starts outlives us."""
import os
import pathlib
import resource
import signal
import subprocess
import time
import unittest

from harness import GRIDMILL
from solving import GRID, SOLUTIONS, SolutionTest

MIB = 1 << 20


def limited(which, amount):
    return {"preexec_fn": lambda: resource.setrlimit(which, (amount, amount))}


def is_alive(pid):
    try:
        return ") Z " not in pathlib.Path("/proc", pid, "stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


class TheMachinesFault(SolutionTest):
    def test_a_missing_file_or_program_is_named(self):
        self.check(3, {"unavailable/data.py": "absent.txt", "cmd:absent-program": "absent-program"})

    def test_a_compiler_that_the_machine_fails(self):
        self.write("a.c", "#error out of memory\n")
        self.assertIn("compile error", self.once("a.c", cwd=self.folder, status=1))
        self.write("full-cc", '#!/bin/sh\ncase "$*" in *call.c*) echo "a.c:1:1: fatal error: '
                              'closing a.s: No space left on device"; exit 1;; esac\n')
        for word in "CC=./full-cc a.c", "CC=./full-cc CFLAGS=-O1 a.c":
            self.assertIn("No space", self.once(word, cwd=self.folder, status=3))

    def test_a_stack_that_is_refused(self):
        long_cycle = f'["{"S" * 500}"]'
        self.assertIn("ulimit -s", self.once("planted/large-frames.c", instance=long_cycle,
                                             status=3, **limited(resource.RLIMIT_STACK, MIB)))

    @unittest.skipIf(os.environ["GRIDMILL_SANITIZE"], "sanitizers reserve terabytes of addresses")
    def test_memory_that_is_refused(self):
        self.assertIn("ulimit -v", self.once("unavailable/needs-600-mib.py", status=3,
                                             **limited(resource.RLIMIT_AS, 500 * MIB)))

    def test_processor_time_that_is_refused(self):
        self.assertIn("ulimit -t",
                      self.once("verdicts/spins.py", status=3, **limited(resource.RLIMIT_CPU, 1)))

    def test_the_words_of_a_command_are_inputs(self):
        self.write("my script", "")
        for command in "sh 'my script'", "true;sh my\\ script|cat":
            self.assertIn("will not overwrite", self.once(f"cmd:{command}", "--save", "my script",
                                                          status=2, cwd=self.folder))


class NothingOutlivesUs(SolutionTest):
    def check_end(self, solver, stop, status, limit=99):
        def prepare():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            for number in signal.SIGINT, signal.SIGQUIT:
                signal.signal(number, signal.SIG_DFL)

        with subprocess.Popen(
                [GRIDMILL, "stress", "--solver", solver, "--instance", GRID, "--shrink-seconds=0",
                 "--time-limit", str(limit)], cwd=SOLUTIONS, stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL, env={**os.environ, "TMPDIR": str(self.folder)},
                preexec_fn=prepare, start_new_session=True) as run:
            while not (links := [os.path.join(folder, "pids")
                                 for folder, _, names in os.walk(self.folder) if "pids" in names]):
                self.assertIsNone(run.poll())
                time.sleep(0.02)
            pids = os.readlink(links[0]).split()
            if stop:
                os.killpg(run.pid, stop)
            self.assertEqual(run.wait(), status)

        def remains():
            return [*filter(is_alive, pids), *self.folder.iterdir()]

        deadline = time.monotonic() + (0 if stop in (None, signal.SIGINT) else 30)
        while remains() and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(remains(), [])

    def test_after_a_limit(self):
        self.check_end("confined/litters.py", None, 1, limit=1)

    def test_after_each_signal(self):
        for stop in signal.SIGINT, signal.SIGQUIT, signal.SIGKILL, signal.SIGPIPE:
            for solver in "confined/litters.py", "cmd:python3 confined/litters.py":
                with self.subTest(signal=stop.name, solver=solver):
                    self.check_end(solver, stop, -stop)


if __name__ == "__main__":
    unittest.main()
