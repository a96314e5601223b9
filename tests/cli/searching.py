"""What the tests of stress and judge share."""
import json
import subprocess

from harness import TESTS, CommandTest

SOLUTIONS = TESTS / "solutions"
PLANTED = SOLUTIONS / "planted"
EXAMPLES = TESTS.parent / "docs/examples"
EXTREMES = ("--first", 600, "--cases", 10)


def unwrapped(text):
    return " ".join(text.split())


class SearchTest(CommandTest):
    def stress(self, solver, *args, status=0, **options):
        return self.gridmill("stress", "--solver", solver, *args, status=status, **options).stdout

    def judge(self, *args, **options):
        done = self.gridmill("judge", *args, "--output", "json", **options)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def saved(self, name):
        return [json.loads(line) for line in (self.folder / name).read_text().splitlines()]

    def replay(self, report, status=1, **options):
        """Runs the report's last command as it is printed."""
        done = subprocess.run(report.split("To replay it:\n")[1], shell=True, cwd=self.folder,
                              capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def assert_fits(self, text):
        """A path of this machine may be of any length."""
        for line in text.splitlines():
            if "/" not in line:
                self.assertLessEqual(len(line), 80, line)

    def assert_shrinks_well(self, name, verdict):
        report = self.stress(PLANTED / name, "--seed", 1, "--cases", 600, "--shrink-seconds", 300,
                             "--save", name + ".json", status=1)
        self.assertRegex(unwrapped(report), rf"^\S*{name}: {verdict}")
        saved, = self.saved(name + ".json")
        rows = saved.get("grid") or saved["storage"]
        self.assertLessEqual(len(rows) * len(rows[0]), 25)
        self.assertIn(json.dumps(rows), report)
        self.assertIn("expected  " + self.gridmill("solve", name + ".json").stdout, report)
        if "storage" in saved:
            self.assertIn(len(saved["requests"]), range(1, 5))
            self.assertGreaterEqual(min(len(rows), len(rows[0])), 2)
