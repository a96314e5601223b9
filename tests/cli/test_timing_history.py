"""What `history` makes of failures that are not a commit's own, or that do not come again."""
import json
import shutil

from harness import clocked, planted_build
import test_revisions
from test_revisions import SOLUTIONS


class Flaky(test_revisions.HistoryTest):
    def test_find_keeps_a_wrong_answer_that_does_not_come_again(self):
        """Its first process only says what build it is, and its second is wrong."""
        first = self.commit("first")
        starts, wrong = self.folder / "starts", planted_build("shared:all")
        self.build_as(f'echo >>{starts}\n'
                      f'[ "$(wc -l <{starts})" = 2 ] && {wrong} "$@" && exit\n'
                      f'{clocked(2000000)}')
        flaky = self.commit("flaky")
        done = self.history(first + "..HEAD", "--find", status=1)
        self.assertIn(flaky + " failed its check", done.stderr)
        self.assertIn(flaky[:12] + " (flaky) FAILED", done.stdout)


class Threads(test_revisions.HistoryTest):
    def test_more_threads_get_more_instances(self):
        """One instance takes long enough to be the sample of one thread."""
        first = self.commit("first")
        self.commit("second")
        done = self.inside("history", first + "..HEAD", "light", "--size", "1200x1200", "--kernel",
                           "sweep", "--threads", "1,2", "--seconds", 0.001, "--output", "json")
        rows = json.loads(done.stdout)["rows"]
        self.assertEqual([row["threads"] for row in rows], [1, 2, 1, 2])
        self.assertTrue(all(row["instances"] >= row["threads"] for row in rows))


class Building(test_revisions.RepositoryTest):
    def history(self, line, status, solver="f.c"):
        """The middle one of three commits starts with that line."""
        shutil.copy(SOLUTIONS / "warehouse.h", self.checkout)
        for start in "", line, "":
            self.write("check out/f.c", start + "\n" + (SOLUTIONS / "right.c").read_text())
            self.commit()
        return self.inside("history", "HEAD~2..HEAD", "--solver", solver, "--size", "9x9",
                           "--count", 1, "--seconds", 0.001, status=status).stderr

    def test_a_failure_of_the_machine_stops_it(self):
        self.write("full-cc", '#!/bin/sh\ngrep -qs DISK_IS_FULL "$CODE" || exec cc "$@"\n'
                              'echo "cc: No space left on device" >&2\nexit 1\n')
        messages = self.history("/* DISK_IS_FULL */", 3, solver=f"CC={self.folder}/full-cc f.c")
        self.assertIn("No space left", messages)

    def test_a_commit_that_lacks_a_header_is_skipped(self):
        self.assertIn("is skipped", self.history('#include "forgotten.h"', status=0))

    def test_a_commit_that_lacks_a_module_is_skipped(self):
        for start in "", "import forgotten", "":
            self.write("check out/f.py", start + "\n" + (SOLUTIONS / "../light.py").read_text())
            self.commit()
        done = self.inside("history", "HEAD~2..HEAD", "--solver", "f.py", "--size", "2x2",
                           "--count", 1, "--seconds", 0.001)
        self.assertIn("is skipped", done.stderr)
