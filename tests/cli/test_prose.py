"""Code inside blog posts, Markdown and notebooks."""
import shutil
import unittest

from harness import TESTS
from solving import SolutionTest


class Posts(SolutionTest):
    def test_plain_text_is_trimmed_at_its_ends(self):
        self.check(0, {"posts/python.txt": "took lines 9-15 as Python",
                       "posts/c.txt": "took lines 6-16 as C ",
                       "posts/numbered.txt": "took lines 3-5 as Python",
                       "posts/indented.md": "took lines 3-4 as Python"})

    def test_only_a_like_fence_closes_one(self):
        self.check(0, {"posts/fences.md": "took lines 14-23 as Python"})

    def test_other_fences_are_taken_if_the_solution_needs_them(self):
        self.check(0, {"posts/split.md": "took lines 10-11, 20-21 as Python"})

    def test_what_we_cut_out_earns_no_verdict_by_not_loading(self):
        self.check(2, {"posts/broken.md": "took lines 4-5 .*compile error at line 5",
                       "posts/lacks-helper.txt": "took lines 6-7 .*NameError"})

    def test_a_fault_keeps_its_line(self):
        self.check(1, {"posts/raises.md": "exception at line 5: IndexError"})

    def test_a_notebook_is_one_program(self):
        self.assertIn("exception at line 29: AssertionError",
                      self.once("posts/magics.ipynb", instance='["L"]', status=1))
        self.check(0, {"posts/magics.ipynb": "took lines 12-16, 28-30 as Python"})
        self.check(2, {"posts/cut-short.ipynb": "not a notebook"})

    def test_an_extension_may_be_in_capitals(self):
        shutil.copy(TESTS / "solutions/posts/magics.ipynb", self.folder / "A.IPYNB")
        done = self.gridmill("stress", "--solver", "A.IPYNB", "--instance", '["L"]', status=1)
        self.assertIn("took lines 12-16, 28-30 as Python", done.stderr)


if __name__ == "__main__":
    unittest.main()
