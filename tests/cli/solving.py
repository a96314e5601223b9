"""What the tests of users' solutions share."""
import shutil

from harness import TESTS, CommandTest

SOLUTIONS = TESTS / "solutions"
# Most fixtures only know the answer to this grid, which is [16].
GRID = '["SL", "LR"]'


class SolutionTest(CommandTest):
    def need(self, *programs):
        for program in programs:
            if not shutil.which(program):
                self.skipTest(f"{program} is not installed")

    def once(self, solver, *args, status=0, instance=GRID, **options):
        """Runs a solver of tests/solutions on one instance. Gives both outputs as one line."""
        done = self.gridmill("stress", "--solver", solver, "--instance", instance,
                             "--shrink-seconds", 0, *args, status=status,
                             **{"cwd": SOLUTIONS, **options})
        return " ".join((done.stderr + done.stdout).split())

    def check(self, status, cases, *args):
        """Each solver exits with that status, and says what its pattern matches."""
        for solver, pattern in cases.items():
            with self.subTest(solver):
                self.assertRegex(self.once(solver, *args, status=status), pattern)
