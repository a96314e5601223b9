"""`history` over a longer range."""
from harness import clocked
from test_revisions import HistoryTest


class Bisection(HistoryTest):
    def test_find_bisects_either_way_without_building_every_commit(self):
        for later in 2500000, 1500000:
            self.build_as(clocked(2000000))
            commits, hashes = self.commits(*[2000000] * 2, later, "broken", *[later] * 5)
            done = self.history(commits, "--find")
            self.assertIn(hashes[2], done.stdout.splitlines()[-1])
            self.assertLess(done.stderr.count("building"), len(hashes))
