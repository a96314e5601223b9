"""Output has nowhere to go: a full disk, an unwritable path, a closed pipe."""
import fcntl
import os
import resource
import signal
import subprocess
import time

from faults import EXACT, TIMED, FaultTest
from harness import GRIDMILL

SAVING = [line for line in EXACT + TIMED if line.endswith("--out out")]
PRINTING = ["--help", "--version", "solve --help",
            *(line for line in EXACT + TIMED if not line.startswith(("render", "report")))]
ENDLESS = ["gen light-small --count 1000000000000",
           "solve --generate light-small --count 1000000000000"]


class Output(FaultTest):
    def assert_refused(self, outcome, cause):
        self.assertEqual(outcome.status, 3, outcome.stderr)
        self.assertRegex(outcome.stderr, "gridmill: .*" + cause)

    def test_standard_output_on_a_full_disk(self):
        for line in PRINTING + ENDLESS:
            with self.subTest(line), open("/dev/full", "wb") as full:
                self.assert_refused(self.attempt(line, stdout=full), "No space left")

    def test_standard_output_is_closed(self):
        for line in PRINTING + ENDLESS:
            with self.subTest(line):
                self.assert_refused(self.attempt(line, preexec_fn=lambda: os.close(1)),
                                    "standard output")

    def test_a_closed_pipe_ends_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for line in PRINTING + ENDLESS:
            for sigpipe_ends_it in True, False:  # Python itself ignores the signal
                with self.subTest(line, sigpipe_ends_it=sigpipe_ends_it):
                    outcome = self.attempt(line, stdout=writer, restore_signals=sigpipe_ends_it)
                    self.assertIn(outcome.status, (0, -signal.SIGPIPE), outcome.stderr)
                    self.assertNotRegex(outcome.stderr, "(?i)gridmill: .*(pipe|write)")

    def test_the_file_is_saved_though_the_reader_has_left(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for line in SAVING:
            with self.subTest(line):
                self.assertTrue(self.attempt(line, stdout=writer).out)

    def test_a_pipe_that_never_blocks_loses_nothing(self):
        line = "gen light --count 9"
        outcome = self.attempt(line, preexec_fn=lambda: os.set_blocking(1, False))
        self.assertEqual((outcome.status, outcome.stdout), (0, self.sound(line).stdout))

    def test_a_write_survives_an_interrupt(self):
        """bench saves its file and then prints, to a pipe that is already full."""
        reader, writer = os.pipe()
        filler = b" " * fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)
        os.write(writer, filler)
        with subprocess.Popen([GRIDMILL, *TIMED[0].split(), "--output", "json"], cwd=self.folder,
                              stdout=writer, stderr=subprocess.DEVNULL) as child:
            os.close(writer)
            while not (self.folder / "out").exists() and child.poll() is None:
                time.sleep(0.01)
            for _ in range(10):
                child.send_signal(signal.SIGTERM)
                time.sleep(0.02)
            with open(reader, "rb") as printed:
                self.assertEqual(printed.read(), filler + (self.folder / "out").read_bytes())
        self.assertEqual(child.returncode, -signal.SIGTERM)

    def test_out_to_standard_output_appends(self):
        (self.folder / "log").write_bytes(b"precious")
        with open(self.folder / "log", "ab") as log:
            self.attempt("render --generate light-small --out /dev/stdout", stdout=log, tidy=False)
        self.assertEqual((self.folder / "log").read_bytes()[:12], b"precious\x89PNG")

    def test_a_file_that_does_not_fit_leaves_the_old_one(self):
        for line in SAVING:
            with self.subTest(line):
                old = self.sound(line).out
                (self.folder / "out").write_bytes(old)
                outcome = self.attempt(line, preexec_fn=lambda: resource.setrlimit(
                    resource.RLIMIT_FSIZE, (100, 100)))
                self.assert_refused(outcome, "File too large")
                self.assertEqual(outcome.out, old)

    def test_an_unwritable_path_is_refused_before_the_work(self):
        for line in SAVING:
            for path in "missing/out", "text.txt/out", "tmp":
                with self.subTest(line, path=path):
                    outcome = self.attempt(f"{line} --out {path}")
                    self.assert_refused(outcome, path)
                    self.assertEqual(outcome.stdout, b"")
