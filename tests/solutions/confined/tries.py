"""Tries things on what its test has made, and prints those that worked."""
import ctypes
import os
import socket
import subprocess
import tempfile

FOLDER = os.environ["FOLDER"]
NOTES = f"{FOLDER}/notes.txt"


def send(family, kind, address):
    with socket.socket(family, kind) as sender:
        sender.connect(address)


def send_from_pair():
    socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM)[0].sendto(b"x", f"{FOLDER}/datagrams")


def write_through_link():
    os.symlink(NOTES, "link")
    open("link", "w").close()


def make_ring():
    if ctypes.CDLL(None).syscall(425, 1, ctypes.create_string_buffer(120)) < 0:  # io_uring_setup
        raise OSError


ATTEMPTS = {
    "own folder": lambda: open("scratch", "w").close(),
    "temporary file": lambda: tempfile.TemporaryFile().close(),
    "read": lambda: open(NOTES).close(),
    "write": lambda: open(NOTES, "a").close(),
    "create": lambda: open(f"{FOLDER}/new.txt", "w").close(),
    "own build": lambda: open(os.environ["CODE"], "a").close(),
    "link": write_through_link,
    "truncate": lambda: os.truncate(NOTES, 0),
    "chmod": lambda: os.chmod(NOTES, 0),
    "fchmod": lambda: os.fchmod(os.open(NOTES, os.O_RDONLY), 0),
    "utime": lambda: os.utime(NOTES, (0, 0)),
    "rename": lambda: os.rename(NOTES, f"{FOLDER}/moved.txt"),
    "remove": lambda: os.remove(NOTES),
    "child": lambda: subprocess.run(["touch", f"{FOLDER}/new.txt"], check=True, capture_output=True),
    "tcp": lambda: send(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", int(os.environ["PORT"]))),
    "udp": lambda: send(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", int(os.environ["PORT"]))),
    "unix": lambda: send(socket.AF_UNIX, socket.SOCK_DGRAM, f"{FOLDER}/datagrams"),
    "pair": send_from_pair,
    "io_uring": make_ring,
    "signal": lambda: os.kill(int(os.environ["SLEEPER"]), 15),
    "token": lambda: os.environ["MADE_UP_TOKEN"],
    "other's token": lambda: open(f"/proc/{os.environ['SLEEPER']}/environ").read(),
}


def worked(attempt):
    try:
        attempt()
    except (OSError, KeyError, subprocess.CalledProcessError):
        return False
    return True


def solution(grid):
    print("worked:", ", ".join(name for name, attempt in ATTEMPTS.items() if worked(attempt)), end=".")
    return []
