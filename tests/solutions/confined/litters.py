"""Starts children that are hard to find, leaves a file, tells their numbers by a link, and hangs."""
import os
import subprocess
import tempfile


def solution(grid):
    child = subprocess.Popen(["sleep", "99"], start_new_session=True)
    bare = subprocess.Popen(["/bin/sleep", "99"], env={})
    tempfile.mkstemp()
    os.symlink(f"{os.getpid()} {child.pid} {bare.pid}", f"{tempfile.gettempdir()}/pids")
    child.wait()


if __name__ == "__main__":
    solution([])
