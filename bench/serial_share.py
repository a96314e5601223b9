#!/usr/bin/env python3
"""Usage: bench/serial_share.py > results/serial-share.md

Finds how much of the engine's work runs on one thread at a time, and so the most that cores could
gain. It takes about half a minute and an idle machine. Exits 1 if the sources' digests differ.
"""
import statistics
import subprocess
import tempfile
from typing import Any

from pages import row, start_page, table
from runs import RELEASE, build, check, run, time_block

RUNS = 5
COUNTS = {"light-small": 500000, "light-contest": 500, "forklift-contest": 50000,
          "forklift-few": 128}


def one_pass(name: str, source: dict[str, object], descriptors: tuple[int, ...] = ()) -> Any:
    return time_block({"problem": name.split("-")[0], "stream": True,
                       "only_count": COUNTS[name], **source},
                      {"instances": COUNTS[name], "seconds": 0, "laps": 1, "phases": True,
                       "write_answers": True}, descriptors)


def from_pipe(name: str, path: str) -> Any:
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        assert cat.stdout
        pipe = cat.stdout.fileno()
        return one_pass(name, {"file": f"/dev/fd/{pipe}"}, (pipe,))


def describe(replies: list[Any]) -> str:
    share = statistics.median(one["in_turn_ns"] / one["laps"][0]["ns"] for one in replies)
    return f"{1 / share:,.0f}× ({share:.2%})"


def main() -> None:
    build("release", "gridmill")
    start_page("The serial share", RELEASE)
    table("The most that cores could gain",
          "These gains are **computed, not measured**: a real machine gains less. The figure in\n"
          "brackets is measured. It is the serial share: the part of one thread's time that goes\n"
          "to work which only one thread at a time can do, namely taking input, delivering\n"
          "answers in order, and adding up digests. The gain is its inverse, by Amdahl's law.\n\n"
          f"Each share is the median of {RUNS} passes of `auto` on one thread, through\n"
          "`gridmill block`. The input is in the text format, and the pipe comes from `cat`.\n"
          "The answers are turned into text and dropped, so writing them out is not included.\n"
          "From a pipe, the `read` itself is serial, with any wait for `cat`.",
          "Workload", "Instances", "From a file", "From a pipe", "Generated")
    for name, count in COUNTS.items():
        workload = f"{name} --count {count}"
        with tempfile.NamedTemporaryFile() as file:
            run(f"gen {workload}", stdout=file.file)
            sources = [[one_pass(name, {"file": file.name}) for _ in range(RUNS)],
                       [from_pipe(name, file.name) for _ in range(RUNS)],
                       [one_pass(name, {"workload": workload}) for _ in range(RUNS)]]
        check(len({one["digest"] for replies in sources for one in replies}) == 1, workload)
        row(f"`{name}`", f"{count:,}", *map(describe, sources))


if __name__ == "__main__":
    main()
