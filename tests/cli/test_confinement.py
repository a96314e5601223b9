"""A solution can change nothing outside its own folder. All that it aims at is made here."""
import ctypes
import errno
import os
import shlex
import shutil
import socket
import subprocess
import unittest

from harness import GRIDMILL
from solving import GRID, SOLUTIONS, SolutionTest

CREATE_RULESET, ASK_VERSION = 444, 1
HAS_LANDLOCK = ctypes.CDLL(None).syscall(CREATE_RULESET, 0, 0, ASK_VERSION) > 0


def hide_landlock():
    """Makes this process's kernel look like one without it."""
    allow, give_errno = 0x7fff0000, 0x50000
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(allow))
    seccomp.seccomp_rule_add(rules, give_errno | errno.ENOSYS, CREATE_RULESET, 0)
    seccomp.seccomp_load(rules)


@unittest.skipUnless(HAS_LANDLOCK, "this kernel has no Landlock")
class Confinement(SolutionTest):
    def test_what_a_solution_can_do(self):
        notes = self.folder / self.write("notes.txt", "kept")
        before = notes.stat()
        environment = {**os.environ, "MADE_UP_TOKEN": "not a real one"}
        with socket.create_server(("127.0.0.1", 0)) as server, \
                socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams, \
                subprocess.Popen(["cat"], stdin=subprocess.PIPE, env=environment) as sleeper:
            datagrams.bind(str(self.folder / "datagrams"))
            report = self.once(f"FOLDER={shlex.quote(str(self.folder))} SLEEPER={sleeper.pid} "
                               f"PORT={server.getsockname()[1]} confined/tries.py",
                               status=1, env=environment)
            self.assertIsNone(sleeper.poll())
        self.assertIn("worked: own folder, temporary file, read.", report)
        self.assertEqual(notes.read_text(), "kept")
        self.assertEqual(notes.stat().st_ctime_ns, before.st_ctime_ns)

    def test_an_old_kernel_is_named_once(self):
        report = self.once("light.py", "--solver", "habits/method.py", preexec_fn=hide_landlock)
        self.assertEqual(report.count("no Landlock"), 1)

    def test_the_build_is_confined_too(self):
        compiler = shutil.copy(SOLUTIONS / "confined/careless-cc", self.folder)
        before = os.stat(compiler)
        self.once(f"CC={compiler} light.c")
        self.assertEqual(os.stat(compiler).st_ctime_ns, before.st_ctime_ns)
        self.assertEqual(os.listdir(self.folder), ["careless-cc"])


class Temporary(SolutionTest):
    def test_a_command_is_free(self):
        self.once("cmd:echo kept > log; echo 16", cwd=self.folder)
        self.assertEqual((self.folder / "log").read_text(), "kept\n")

    def test_nothing_is_left_behind(self):
        self.once("confined/locks-a-folder.py", env={**os.environ, "TMPDIR": str(self.folder)})
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_folder_where_nothing_may_run_is_named(self):
        mounted = ["unshare", "--map-root-user", "--mount", "sh", "-c",
                   'mount -t tmpfs -o noexec none "$0" && TMPDIR=$0 exec "$@"', self.folder]
        if not shutil.which("unshare") or subprocess.run([*mounted, "true"],
                                                         capture_output=True).returncode:
            self.skipTest("this user cannot mount a file system")
        for name, status, words in ("light.c", 3, "noexec; set TMPDIR"), ("light.py", 0, ""):
            done = subprocess.run([*mounted, GRIDMILL, "stress", "--solver", SOLUTIONS / name,
                                   "--instance", GRID], capture_output=True, text=True)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertIn(words, done.stderr)


if __name__ == "__main__":
    unittest.main()
