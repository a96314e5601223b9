"""Git revisions as solvers, and `history`. Clocks are replaced or solutions sleep, so no timing is
close."""
import json
import os
import shlex
import shutil
import subprocess

from harness import BUILDS, TESTS, CommandTest, clocked, planted_build

TINY = ("--size", "24x24", "--count", "6", "--seconds", "0.001")
SOLUTIONS = TESTS / "solutions/timing"


class RepositoryTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.checkout = self.folder / "check out"
        (self.checkout / "bench").mkdir(parents=True)
        self.env = {**os.environ, "HOME": str(self.folder), "XDG_CACHE_HOME": str(self.folder)}
        self.git("init")

    def git(self, *args):
        return subprocess.check_output(["git", "-c", "user.name=test", "-c", "user.email=", *args],
                                       cwd=self.checkout, env=self.env, text=True,
                                       stderr=subprocess.DEVNULL)

    def commit(self, subject="step"):
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", subject)
        return self.git("rev-parse", "HEAD").strip()

    def inside(self, *args, **options):
        return self.gridmill(*args, **{"cwd": self.checkout, "env": self.env, **options})

    def snapshot(self):
        return {path: path.stat().st_mtime_ns for path in self.checkout.rglob("*")}


class CheckoutTest(RepositoryTest):
    """A stand-in for gridmill's own checkout. Its first commit is not yet one."""

    def setUp(self):
        super().setUp()
        shutil.copy(BUILDS / "CMakeLists.txt", self.checkout)
        self.commit()
        self.build_as(clocked(2000000))
        self.commit()

    def build_as(self, command):
        self.write("check out/bench/program",
                   f'#!/bin/sh\n# gridmill_block_protocol\n{command} "$@"\n')

    def break_build(self, messages='a.c:1:1: error: no such type\n  1 | x("a: out of memory");'):
        self.write("check out/bench/broken", f"printf %s {shlex.quote(messages)} >&2; exit 1")


class Revisions(CheckoutTest):
    def verdict(self, **options):
        done = self.inside("compare", "HEAD", ".", "light", *TINY, "--output", "json", **options)
        return json.loads(done.stdout)["rows"][0]["verdict"], done.stderr.count("building")

    def test_head_against_uncommitted_changes(self):
        for ns, verdict, status, builds in (3000000, "slower", 1, 2), (1000000, "faster", 0, 1):
            self.build_as(clocked(ns))
            before = self.snapshot()
            self.assertEqual(self.verdict(status=status, cwd=self.checkout / "bench"),
                             (verdict, builds))
            self.assertEqual(self.snapshot(), before)

    def test_a_file_that_is_put_back_with_its_old_time_is_built_again(self):
        program = self.checkout / "bench/program"
        os.utime(program, (0, 0))
        program.rename(self.folder / "original")
        self.build_as(clocked(3000000))
        self.assertEqual(self.verdict(status=1)[0], "slower")
        (self.folder / "original").rename(program)
        self.assertEqual(self.verdict()[0], "no change")

    def test_revisions_that_cannot_be_used(self):
        self.break_build()
        for side, message in (("HEAD~1", "compare HEAD:src/f.c src/f.c"),
                              ("nope", "nope: neither a file"), (".", "does not compile")):
            self.assertIn(message, self.inside("compare", side, "HEAD", status=2).stderr)

    def test_the_machine_s_failure_to_build_is_not_the_revision_s(self):
        for messages in ("a.c:9:1: fatal error: error writing to a.s: No space left on device",
                         "cc: fatal error: Killed signal terminated program cc1", ""):
            with self.subTest(messages):
                self.break_build(messages)
                done = self.inside("compare", ".", "HEAD", status=3)
                self.assertNotIn("does not compile", done.stderr)

    def test_the_machine_s_failure_in_git_is_no_bad_input(self):
        git = shutil.which("git")
        self.env["PATH"] = f"{self.folder}:{self.env['PATH']}"
        for verb, failure in (("--verify", "kill -9 $$"), ("grep", "kill -9 $$"),
                              ("read-tree", "echo error: unable to write file f.c >&2; exit 128")):
            self.write("git", f'#!/bin/sh\ncase "$*" in *" {verb} "*) {failure};; esac\n'
                              f'exec {shlex.quote(git)} "$@"\n')
            with self.subTest(verb):
                self.inside("compare", "HEAD", "HEAD", status=3)
                if verb != "grep":
                    self.inside("compare", "HEAD:f.c", "HEAD:f.c", status=3)

    def test_git_s_own_objection_is_passed_on(self):
        self.env["GIT_TEST_ASSUME_DIFFERENT_OWNER"] = "1"
        self.assertIn("safe.directory", self.inside("compare", "HEAD", ".", status=2).stderr)

    def test_the_user_s_flags_come_last(self):
        self.inside("compare", "CFLAGS=-O1 -g HEAD", "HEAD", "light", *TINY)
        flags = {line.split("=")[1] for cache in self.folder.rglob("CMakeCache.txt")
                 for line in cache.read_text().splitlines() if "C_FLAGS_RELEASE:" in line}
        self.assertEqual(flags, {"-O3 -DNDEBUG", "-O3 -DNDEBUG -O1 -g"})

    def test_the_recorded_commit_follows_the_sources(self):
        def stamp(source):
            subprocess.run(["cmake", f"-DSOURCE={source}", f"-DHEADER={self.folder}/stamp.h", "-P",
                            TESTS.parent / "bench/solver/engine/commit.cmake"], check=True,
                           env=self.env)
            return (self.folder / "stamp.h").read_text().split('"')[1]

        head = self.git("rev-parse", "--short=12", "HEAD").strip()
        self.assertEqual(stamp(self.checkout), head)
        self.build_as("true")
        self.assertEqual(stamp(self.checkout), head + "-dirty")
        self.assertEqual(stamp(self.checkout / "bench"), "unknown")


class HistoryTest(CheckoutTest):
    def commits(self, *steps):
        """A step is the time of a pass, "broken" or "wrong". Returns the range and the hashes."""
        hashes = [self.commit("first")]
        for step in steps:
            (self.checkout / "bench/broken").unlink(missing_ok=True)
            if step == "broken":
                self.break_build()
            else:
                self.build_as(planted_build("shared:all") if step == "wrong" else clocked(step))
            hashes.append(self.commit(f"to {step}"))
        return hashes[0] + "..HEAD", hashes[1:]

    def history(self, *args, **options):
        return self.inside("history", *args, "light", *TINY, **options)


class History(HistoryTest):
    def test_steps_are_marked_and_a_broken_commit_is_named(self):
        commits, hashes = self.commits(2000000, "broken", 3000000, 1000000)
        done = self.history(commits, "--out", self.folder / "h.json")
        self.assertRegex(done.stdout, r"1\.000× +to 2000000\n.*1\.50× +slower +to 3000000\n"
                                      r".* faster +to 1000000\n")
        self.assertIn(hashes[1][:12] + " (to broken) is skipped", done.stderr)
        saved = json.loads((self.folder / "h.json").read_text())
        self.assertEqual(saved["rows"][-1]["solver"], hashes[3])

    def test_find_names_no_commit_where_nothing_changed(self):
        commits, _ = self.commits(2000000, 2010000)
        self.assertIn("do not clearly differ", self.history(commits, "--find").stdout)

    def test_find_needs_both_ends_timed(self):
        commits, _ = self.commits(3000000)
        done = self.history(commits, "--find", "--kernel", "nope", status=2)
        self.assertRegex(done.stdout + done.stderr, "(?s)nope.*cannot be timed")

    def test_a_commit_that_answers_wrongly_exits_1(self):
        commits, hashes = self.commits("wrong", 3000000)
        for flags in (), ("--find",):
            done = self.history(commits, *flags, status=1)
            self.assertIn(hashes[0] + " failed its check", done.stderr)

    def test_bad_ranges(self):
        for commits, message in (("HEAD", "not a range"), ("HEAD..HEAD~1", "older one comes first"),
                                 ("nope..HEAD", "nope"), ("HEAD~1..HEAD", "fewer than two")):
            self.assertIn(message, self.history(commits, status=2).stderr)


class OwnCommits(RepositoryTest):
    """A user's repository, whose solution becomes fast in its third commit."""

    FLAGS = ("--size", "9x9", "--count", 1, "--seconds", 0.001)

    def setUp(self):
        super().setUp()
        self.source = self.checkout / "my src"
        self.source.mkdir()
        shutil.copy(SOLUTIONS / "warehouse.h", self.source)
        self.hashes = []
        for name in "sleeps.c", "broken.c", "right.c", "right.c":
            shutil.copy(SOLUTIONS / name, self.source / "f.c")
            self.hashes.append(self.commit(name))

    def test_a_commit_is_built_with_its_own_headers(self):
        (self.source / "warehouse.h").write_text("#error only in the working tree\n")
        before = self.snapshot()
        done = self.inside("compare", "HEAD~3:my src/f.c", "HEAD:my src/f.c", *self.FLAGS)
        self.assertIn("faster than", " ".join(done.stdout.split()))
        self.assertEqual(self.snapshot(), before)

    def test_history_finds_the_commit_from_anywhere_and_with_settings(self):
        done = self.gridmill("history", "HEAD~3..HEAD", "--find", "--solver",
                             "CFLAGS=-O1 -g 'check out/my src/f.c'", *self.FLAGS, env=self.env)
        self.assertEqual(done.stdout.splitlines()[-1].split(), [self.hashes[2], "right.c"])
        self.assertRegex(done.stderr, r"\(broken.c\) is skipped: compile error")

    def test_a_bare_revision_points_to_the_file(self):
        for words in ("compare", "HEAD~1", "HEAD"), ("history", "HEAD~1..HEAD"):
            self.assertIn("--solver src/f.c", self.inside(*words, status=2).stderr)
