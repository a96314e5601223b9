"""Memory runs out: at each allocation in turn, and at a series of limits."""
import os
import resource
import unittest

from faults import EXACT, TIMED, FaultTest

CLIENT = os.environ["FAULTS_CLIENT"]
NOTICE = "[allocation failed]"
MIB = 1 << 20
EXACT_SPACING = 0.05 if os.environ["GRIDMILL_SANITIZE"] else 0  # sanitized programs start slowly


@unittest.skipUnless(os.environ["CC_ID"] == "GNU", "LLVM's OpenMP runtime aborts without memory")
class Memory(FaultTest):
    def failures(self, line, spacing=0, **options):
        """Yields each N and outcome, where allocation N failed alone or with all that follow.
        With `spacing`, N grows by that share of itself, so that a long command is sampled."""
        for suffix in "", "+":
            number = 1
            while True:
                # Even removing a folder takes some memory.
                outcome = self.attempt(line, tidy=not suffix, **options, environment={
                    "LD_PRELOAD": os.environ["FAULTS_PRELOAD"],
                    "FAIL_ALLOCATION": f"{number}{suffix}",
                    "ASAN_OPTIONS": "verify_asan_link_order=0"})
                if NOTICE not in outcome.stderr:
                    self.assertGreater(number, 1, outcome.stderr)
                    break
                # AddressSanitizer's own allocations for a new thread must not fail.
                if "pthread_getattr_np" not in outcome.stderr:
                    yield f"{number}{suffix}", outcome
                number += 1 + int(number * spacing)

    def test_each_allocation_of_the_library(self):
        sound = self.sound("reference 1", program=CLIENT)
        for line in "auto 1", "reference 1", "auto 2":
            for number, outcome in self.failures(line, program=CLIENT):
                if line.endswith("2") and "libgomp: " in outcome.stderr:
                    continue  # the runtime ended the process, as gridmill.h warns
                with self.subTest(line=line, allocation=number):
                    allowed = [(0, sound.stdout)] + [(3, b"")] * number.endswith("+")
                    self.assertIn((outcome.status, outcome.stdout), allowed, outcome.stderr)

    def test_each_allocation_of_the_commands(self):
        for line in EXACT + TIMED:
            sound = self.sound(line)
            spacing = EXACT_SPACING if line in EXACT else 0.25
            for number, outcome in self.failures(line, spacing):
                with self.subTest(line=line, allocation=number):
                    self.assert_right_or_refused(outcome, sound, line in EXACT)

    @unittest.skipIf(os.environ["GRIDMILL_SANITIZE"], "sanitizers reserve terabytes of addresses")
    def test_a_small_input_starts_no_thread(self):
        outcome = self.attempt(
            "solve --generate light-small --threads 128",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (256 * MIB, 256 * MIB)))
        self.assertEqual(outcome.status, 0, outcome.stderr)

    @unittest.skipIf(os.environ["GRIDMILL_SANITIZE"], "sanitizers reserve terabytes of addresses")
    def test_address_space_limits(self):
        hungry = ["solve --generate forklift-large --size 6000x6000 --requests 50 --threads 1",
                  "solve --generate light-small --count 999 --threads 64"]
        for line in EXACT + TIMED + hungry:
            sound, statuses = self.sound(line), set()
            for limit in 14, 16, 20, 28, 48, 256:
                # Threads race to reserve 64 MiB each for malloc, which would make the need vary.
                outcome = self.attempt(
                    line, environment={"MALLOC_ARENA_MAX": "1"},
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit * MIB,) * 2))
                if "error while loading shared libraries" in outcome.stderr:
                    continue
                statuses.add(outcome.status)
                with self.subTest(line=line, mib=limit):
                    self.assert_right_or_refused(outcome, sound, line not in TIMED)
            self.assertIn(3 if line in hungry or "--solver" in line else 0, statuses, line)
