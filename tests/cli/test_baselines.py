"""A baseline is one whatever its settings or build, and the reference settles disputes."""
import json
import unittest

from harness import GRIDMILL, CommandTest, clocked, planted, planted_build

TINY = ("light", "--size", "24x24", "--count", 6, "--seconds", 0.001, "--threads", 1)


class Baselines(CommandTest):
    def rows(self, *args, **options):
        return json.loads(self.gridmill(*args, *TINY, "--output", "json", **options).stdout)["rows"]

    def test_the_budget_bounds_each(self):
        for words in (("GRIDMILL_PLANT=hang:reference kernel:reference",),
                      (planted_build("hang:reference"), "--kernel", "reference")):
            with self.subTest(words[0]):
                done = self.gridmill("bench", *TINY, "--budget", 0.02, "--output", "csv",
                                     "--solver", *words, status=2, timeout=60, **planted(""))
                self.assertIn("too slow for --budget", done.stdout)

    def test_builds_are_compared_by_their_reference(self):
        rows = self.rows("compare", clocked(2000000), clocked(3000000), "--kernel", "reference",
                         status=1)
        self.assertEqual(rows[0]["verdict"], "slower")

    def test_one_that_was_named_is_compared_from_its_file(self):
        for words in ("A=1 kernel:reference",), (GRIDMILL, "--kernel", "reference"):
            with self.subTest(words[0]):
                self.gridmill("bench", *TINY, "--solver", *words, "--out", "a.json")
                self.assertEqual(len(self.rows("compare", "a.json", "a.json")), 1)


class Disputes(CommandTest):
    def test_a_reference_without_memory_has_no_opinion(self):
        self.write("large.txt", "light 2049 2049\n" + ("S" * 2049 + "\n") * 2049)
        for fault in "starved", "killed":
            with self.subTest(fault):
                done = self.gridmill("stress", "--solver", "cmd:echo 1", "--input", "large.txt",
                                     "--shrink-seconds", 0, status=1,
                                     **planted(fault + ":reference"))
                self.assertIn("wrong answer", done.stdout)


if __name__ == "__main__":
    unittest.main()
