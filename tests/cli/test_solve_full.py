"""solve on inputs and answers that are larger than its memory."""
import os
import resource
import subprocess
import time
import unittest

from harness import GRIDMILL, CommandTest
from test_solve import LIGHT


def cap(mebibytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))


class Tracing(CommandTest):
    def test_a_trace_of_a_file_that_changes_is_whole_or_an_error(self):
        """So large a grid stays in its file, and the trace reads it a second time."""
        path = self.folder / "big.txt"
        with open(path, "wb") as file:
            self.gridmill("gen", "forklift", "--size", "16384x16384", "--requests", 1,
                          "--cranes", 0, stdout=file)
        for delay in 0.02, 0.05, 0.1, 0.15, 0.2:
            child = subprocess.Popen([GRIDMILL, "solve", path, "--trace"], text=True,
                                     stdout=subprocess.PIPE, stderr=subprocess.PIPE)
            time.sleep(delay)
            os.utime(path)
            output, messages = child.communicate()
            if child.returncode:
                self.assertIn("the file changed", messages)
            else:
                self.assertRegex(output, r"^\[\d+]$")


@unittest.skipIf(os.environ.get("GRIDMILL_SANITIZE"), "sanitizers reserve much address space")
class UnderAMemoryCap(CommandTest):
    def capped(self, mebibytes, *args, **options):
        return self.gridmill("solve", "--threads", 1, *args, preexec_fn=cap(mebibytes), **options)

    def test_input_past_a_limit_is_refused(self):
        for start, filler, cause in (("light 1000000000 1000000000\n", "S", "past the limit"),
                                     ("forklift 9000000 9000000 0\n", "", "promises"),
                                     ("", "[", "nest"), ('{"a":', "[", "nest"),
                                     ('{"grid":["', "S", "64 MiB"), ("", "S", "64 MiB")):
            text = start + filler * (70 << 20 if cause == "64 MiB" else 1 << 20)
            self.assertIn(cause, self.capped(256, stdin=text, status=2).stderr)

    def test_memory_does_not_grow_with_the_input(self):
        line = '{"grid": ["S"]' + " " * 50000 + "}"
        for text, count in ((("light 256 256\n" + ("S" * 256 + "\n") * 256) * 1200, 1200),
                            ("light 40000 2000\n" + ("S" * 2000 + "\n") * 40000, 1),
                            ((line + "\n") * 1500, 1500),
                            ("[" + ",".join([line] * 1500) + "]", 1500)):
            self.assertEqual(self.capped(64, stdin=text).stdout.count("\n"), count)

    def test_an_answer_longer_than_memory_is_printed(self):
        done = self.capped(64, "--generate", "light", "--size", "6000x6000", "--mix", "0:1:0")
        self.assertTrue(done.stdout == "[4" + ",4" * (6000 * 6000 - 1) + "]\n")

    def test_a_json_instance_takes_at_most_five_times_its_size(self):
        for text, status in (('{"storage": ["A"], "requests": [' + '"A",' * 4000000 + '"A"]}', 0),
                             ('{"grid": ["S"], "size": [' + "1," * 8000000 + "1]}", 0),
                             ('{"grid": ["S"], "expected": [' + "1,2," * 4000000 + "1]}", 1)):
            self.capped(5 * len(text) >> 20, stdin=text, status=status)
        self.assertIn("out of memory", self.capped(24, stdin=text * 2, status=3).stderr)

    def test_running_out_of_memory_exits_3(self):
        text = LIGHT + "forklift 9000 9000 0\n" + ("A" * 9000 + "\n") * 9000
        done = self.capped(64, stdin=text, status=3)
        self.assertEqual(done.stdout, "[4,4]\n")
        self.assertIn("<stdin>:4:1: out of memory", done.stderr)
