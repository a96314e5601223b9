"""The timing of solutions whose calls take tenths of a second."""
from test_timing import BRIEF, TimingTest


class SlowCalls(TimingTest):
    def test_its_processor_time_and_memory_are_its_own(self):
        for flags in (), ("--fresh",):
            rows, _ = self.bench("forklift", "--size", "37x9", "--count", 1, *BRIEF, *flags,
                                 "--solver", "holds-memory.c")
            row = rows["holds-memory.c"]
            self.assertTrue(60 << 20 < row["peak_bytes"] < 100 << 20, row["peak_bytes"])
            self.assertGreater(row["ns"] - row["cpu_ns"], 9e7)

    def test_one_slow_instance_of_many_counts(self):
        self.warehouses("in.txt", ("50x50", 400))
        with open(self.folder / "in.txt", "a") as file:
            file.write("forklift 3 3 1\nQQQ\nQQQ\nQQQ\nQ\n")
        rows, _ = self.bench("--input", "in.txt", "--solver", "slow-rarely.c", *BRIEF)
        self.assertGreater(rows["slow-rarely.c"]["ns"], 3e8 / 401)
