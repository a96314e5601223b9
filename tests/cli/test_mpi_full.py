"""gridmill-mpi against gridmill, with every rank on this machine."""
import os
import subprocess
import unittest

from harness import GRIDMILL, CommandTest

MPI = GRIDMILL + "-mpi"
# Open MPI on loopback alone, with more ranks than cores, as any user. Other MPIs ignore these.
LOCAL = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,vader", "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "1", "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "ASAN_OPTIONS": "detect_leaks=0",  # Open MPI leaks
}
GIANT = "light --size 2051x2100 --seed 5"  # large enough to be split into bands


@unittest.skipUnless(os.path.exists(MPI), "MPI was not found when gridmill was built")
class Ranks(CommandTest):
    def start(self, *words, status=0, **variables):
        done = subprocess.run(list(map(str, words)), env={**os.environ, **LOCAL, **variables},
                              cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True,
                              text=True, timeout=600)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def mpirun(self, *words, **options):
        return self.start("mpirun", *words, **options)

    def assert_same(self, words, *rank_counts):
        args = ["solve", "--generate", *words.split()]
        expected = self.gridmill(*args).stdout
        self.assertTrue(expected)
        for ranks in rank_counts:
            with self.subTest(words=words, ranks=ranks):
                done = self.mpirun("-n", ranks, MPI, *args, "--out", "-")
                self.assertTrue(done.stdout == expected)

    def test_digests(self):
        self.assert_same("forklift --count 50 --first 7 --output digest", 1, 3)
        self.assert_same(GIANT + " --output digest --threads 2", 2)

    def test_answers_of_a_batch(self):
        self.assert_same("light-small --count 25000 --output json", 3)  # several messages a rank
        self.assert_same("forklift --count 11 --first 4 --threads 2", 2)
        self.assert_same("forklift --count 2", 3)

    def test_answers_of_teams(self):
        self.assert_same(GIANT + " --first 3 --output json", 5)
        self.assert_same(GIANT + " --count 2", 5)  # two teams, and a rank to spare
        self.assert_same("light --size 2x2100000 --output digest", 3)  # more ranks than rows
        self.assert_same(GIANT + " --kernel reference --output digest", 2)  # it has no bands

    def test_a_file_is_replaced_only_by_output_of_its_kind(self):
        words = ["solve", "--generate", "light-small", "--count", 500]
        for output, other in ("answers", "json"), ("json", "digest"), ("digest", "answers"):
            file = self.folder / output
            file.write_text(self.gridmill(*words, "--seed", 2, "--output", output).stdout)
            done = self.mpirun("-n", 2, MPI, *words, "--output", output, "--out", file)
            self.assertEqual(done.stdout, "")
            done = self.mpirun("-n", 2, MPI, *words, "--output", other, "--out", file, status=2)
            self.assertIn("so it is kept", done.stderr)
            self.assertTrue(file.read_text() == self.gridmill(*words, "--output", output).stdout)

    def test_a_table_of_numbers_is_not_taken_for_answers(self):
        self.mpirun("-n", 1, MPI, "solve", "--generate", "light-small", "--out",
                    self.write("data.csv", "1,2,3\n4,5,6\n"), status=2)

    def test_instances_are_not_taken_for_answers(self):
        for output, form in ("answers", "text"), ("json", "json"):
            self.write("cases", self.gridmill("gen", "light-small", "--format", form).stdout)
            self.mpirun("-n", 1, MPI, "solve", "--generate", "light-small", "--output", output,
                        "--out", "cases", status=2)

    def test_a_file_that_cannot_be_written(self):
        words = ["-n", 2, MPI, "solve", "--generate", "light-small", "--count"]
        done = self.mpirun(*words, 5000, "--out", "/dev/full", status=3)
        self.assertIn("/dev/full: cannot write: No space left", done.stderr)
        done = self.mpirun(*words, 10**12, "--out", "missing/a.txt", status=3)  # before the work
        self.assertIn("missing/a.txt: cannot write", done.stderr)

    def test_out_is_needed(self):
        done = self.mpirun("-n", 2, MPI, "solve", "--generate", "light-small", status=2)
        self.assertEqual(done.stderr.count("--out FILE is needed"), 1)

    def test_one_of_several_slurm_tasks_refuses_to_be_a_world_of_one(self):
        words = [MPI, "solve", "--generate", "forklift", "--count", 3, "--out", "a.txt"]
        done = self.start(*words, SLURM_STEP_NUM_TASKS="4", status=2)
        self.assertIn("srun --mpi=pmix", done.stderr)
        self.assertFalse((self.folder / "a.txt").exists())
        self.start(*words, SLURM_STEP_NUM_TASKS="1")
        self.start(*words, SLURM_NTASKS="4")  # a batch script's own command
        self.mpirun("-n", 1, *words, SLURM_STEP_NUM_TASKS="4")  # the step is mpirun's daemons

    def test_bad_usage_is_reported_once(self):
        done = self.mpirun("-n", 3, MPI, "solve", "--generate", "nothing", status=2)
        self.assertEqual(done.stderr.count("Try 'gridmill-mpi solve --help'"), 1)
        self.assertEqual(self.mpirun("-n", 2, MPI, "--help").stdout.count("Usage: gridmill-mpi"), 1)

    def test_an_unknown_instruction_set_is_refused(self):
        done = self.mpirun("-n", 2, MPI, "solve", "--generate", "light-small", "--out", "-",
                           status=2, GRIDMILL_CPU="avx3")
        self.assertEqual(done.stderr.count("GRIDMILL_CPU"), 1)

    def test_the_examples_of_its_help(self):
        examples = self.mpirun("-n", 1, MPI, "--help").stdout.split("Examples:\n")[1].splitlines()
        for example in examples:
            self.mpirun("-n", 2, *example.replace("gridmill-mpi", MPI).split()[1:])
        self.assertEqual((self.folder / "a.txt").read_text().count("\n"), 10000)

    def test_a_kernel_that_cannot_run(self):
        done = self.mpirun("-n", 2, MPI, "solve", "--generate", GIANT.split()[0], "--kernel",
                           "plain", "--out", "-", status=2)
        self.assertIn("light has no kernel 'plain'", done.stderr)
        self.assertEqual(done.stdout, "")

    def break_last_rank(self, script, words, status):
        """Runs two sound ranks and one that a shell script starts."""
        earlier = self.write("a.txt", "[4]\n")
        solve = [MPI, "solve", "--generate", *words.split(), "--out", earlier]
        done = self.mpirun("-n", 2, *solve, ":", "-n", 1, "sh", "-c", script, "sh", *solve,
                           status=status)
        self.assertEqual(os.listdir(self.folder), [earlier])
        self.assertEqual((self.folder / earlier).read_text(), "[4]\n")
        return done.stderr

    def test_a_rank_without_disk_space(self):
        stderr = self.break_last_rank('ulimit -f 10000; exec "$@"', "light-small --count 400000", 3)
        self.assertIn("rank 2: cannot hold the answers", stderr)

    def test_a_rank_without_a_temporary_folder(self):
        stderr = self.break_last_rank('TMPDIR=missing exec "$@"', GIANT, 3)
        self.assertRegex(stderr, r"rank 2: .*\$TMPDIR")

    def test_a_rank_that_is_killed(self):
        # The other ranks finish one instance each, while this one is given endless work.
        self.break_last_rank('exec timeout -s KILL 1 "$@" --count 1000000000000',
                             "forklift --count 3", 137)
