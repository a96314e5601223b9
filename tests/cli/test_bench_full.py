"""What of `bench` needs more time, or other tools."""
import subprocess

from harness import CommandTest

COMPARE_PY = "/usr/share/benchmark/compare.py"


class Bench(CommandTest):
    def test_the_quick_suite_fits_a_small_terminal(self):
        lines = self.gridmill("bench").stdout.splitlines()
        self.assertLessEqual(len(lines), 40)
        self.assertLessEqual(max(map(len, lines)), 80)
        self.assertIn("than the naive reference", " ".join(lines[:2]))
        for workload in "light-mixed", "forklift-mixed":
            self.assertEqual(sum(line.startswith(workload) for line in lines), 1)

    def test_google_benchmark_s_compare_py_reads_a_result_file(self):
        for name in "a.json", "b.json":
            self.gridmill("bench", "light", "--size", "24x24", "--seconds", 0.001, "--out", name)
        text = subprocess.check_output(["/usr/bin/python3", COMPARE_PY, "--no-color", "benchmarks",
                                        "a.json", "b.json"], cwd=self.folder, text=True)
        self.assertRegex(text, r"auto/threads:1_pvalue +[01]\.\d+")
        self.assertRegex(text, r"auto/threads:1_median +[-+]\d")
