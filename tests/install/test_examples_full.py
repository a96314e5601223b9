"""Every example in --help, and in the manual's pages on measuring, runs beside docs/examples.

To save time, a command that measures is also given a small --seconds and --count, and a whole suite
is interrupted after a moment. GRIDMILL_UNHURRIED=1 runs them as printed. Either way, `compare` gets
a threshold that no timing reaches.
"""
import os
import re
import shutil
import signal
import subprocess
import time

from harness import heed_ctrl_c
from installing import SOURCE, InstallTest, documented, run

HURRIED = not os.environ.get("GRIDMILL_UNHURRIED")
SUITE = r"gridmill bench --suite .*"
# Stands in for a checkout of gridmill, but builds at once: it copies the installed program.
PROJECT = """cmake_minimum_required(VERSION 3.21)
project(stand_in NONE)
add_custom_target(gridmill COMMAND cp "{}" gridmill)
"""


class Examples(InstallTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.install()
        cls.brought = cls.folder / "brought"
        shutil.copytree(cls.prefix / "share/doc/gridmill/docs/examples", cls.brought)
        (cls.brought / "bench").mkdir()
        shutil.copy(SOURCE / "bench/solver/engine/protocol.h", cls.brought / "bench")
        (cls.brought / "CMakeLists.txt").write_text(PROJECT.format(cls.program))
        shutil.copy(SOURCE / "tests/solutions/forklift.py", cls.brought / "solution.py")
        for name in "before.json", "after.json":
            shutil.copy(SOURCE / "tests/cases/saved/1.1.0/bench.json", cls.brought / name)
        for words in "init -b main", "add .", *["commit --allow-empty -m change"] * 21:
            run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                *words.split(), cwd=cls.brought, GIT_CONFIG_GLOBAL="/dev/null")

    def hurried(self, example):
        command = example.split()[1]
        options = run(self.program, command, "--help") if command in self.commands else ""
        if command == "compare":
            example += " --threshold 1000"
        if not HURRIED or "  --seconds" not in options or re.search("--cases|wrong.py", example):
            return example
        generates = "  --count" in options and re.search(r"[ :](light|forklift|\w+\.c)", example)
        return example + " --seconds 0.02" + " --count 2" * bool(generates)

    def assert_runs(self, example, folder):
        options = {"cwd": folder, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
                   "stderr": subprocess.STDOUT, "text": True, "start_new_session": True,
                   "env": {**os.environ, "PATH": self.path,
                           "XDG_CACHE_HOME": str(self.folder / "cache")}}
        fails = "wrong.py" in example or "exits 1" in example
        example = re.sub(" +#.*", "", example)
        is_cut = HURRIED and re.fullmatch(SUITE, example)
        with subprocess.Popen(["bash", "-o", "pipefail", "-c", self.hurried(example)],
                              preexec_fn=heed_ctrl_c, **options) as child:
            if is_cut:
                time.sleep(2)
                os.killpg(child.pid, signal.SIGINT)
            printed = child.stdout.read()
        expected = -signal.SIGINT if is_cut else int(fails)
        self.assertEqual(child.returncode, expected, printed)

    def test_each_command(self):
        done = set()
        for command in "help", *self.commands:
            text = run(self.program, *[command] * (command != "help"), "--help")
            examples = re.findall(r"^  (.*)", text.split("\nExamples:\n")[1].split("\n\n")[0], re.M)
            self.assertTrue(examples, command)
            folder = shutil.copytree(self.brought, self.folder / command)
            for example in examples:
                if example not in done:
                    with self.subTest(example):
                        self.assert_runs(example, folder)
            done.update(example for example in examples if ">" not in example)

    def test_the_manual(self):
        pages = {"README": re.findall(r"\| `(gridmill .*?)`", (SOURCE / "README.md").read_text())}
        for name in "bench", "compare", "judge", "profile", "report", "solutions", "stress":
            pages[name] = "".join(documented("sh", name)).splitlines()
        for name, examples in pages.items():
            self.assertTrue(examples, name)
            folder = shutil.copytree(self.brought, self.folder / f"{name}.md")
            for example in examples:
                with self.subTest(example):
                    self.assert_runs(example, folder)

    def test_the_tutorial(self):
        """Its commands are one session. Its only verdict on speed is of many times over."""
        script = "".join(documented("sh", "tutorial"))
        identity = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER")
                    for what in ("NAME", "EMAIL")}
        printed = run("bash", "-e", "-c", script, cwd=self.brought, PATH=self.path,
                      TMPDIR=str(self.folder), GIT_CONFIG_GLOBAL="/dev/null", **identity)
        self.assertIn("faster than HEAD~1:forklift.c", printed)
        self.assertIn("Flood each cell only once", printed)
