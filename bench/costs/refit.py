"""Refits the tables of costs from which `auto` chooses a kernel, or checks how well it chooses.

A problem's part is bench/costs/PROBLEM.py, which defines what `Problem` lists. Run this on an idle
machine. Refitting rewrites the source, so build again before --check. An instruction set that the
CPU lacks keeps its part of the table.
"""
import argparse
import dataclasses
import importlib
import itertools
import math
import pathlib
import re
import sys
from typing import Any, Optional, Protocol, Sequence, cast

from pages import head, row
from runs import RELEASE, ROOT, Timing, results, timings

HERE = pathlib.Path(__file__).resolve().parent
PROBLEMS = sorted(path.stem for path in HERE.glob("*.py") if path.stem != "refit")
CELLS = 300_000  # of a workload: too many for the CPU to learn by heart


def with_size(workload: str, rows: int, cols: int) -> str:
    return f"{workload} --size {rows}x{cols} --count {min(CELLS // (rows * cols) + 1, 4096)}"


@dataclasses.dataclass
class Bench:
    """`gridmill bench` on one thread, with one instruction set."""
    program: str
    instruction_set: str
    seconds: float

    def run(self, *arguments: str) -> Any:
        return results(self.program, "bench", *arguments, "--threads", "1", "--budget", "0",
                       "--seconds", str(self.seconds), GRIDMILL_CPU=self.instruction_set)

    def runs_here(self) -> bool:
        context = self.run("light", "--size", "8x8", "--count", "1")["context"]
        return bool(context["instruction_set"] == self.instruction_set)

    def time(self, workload: str, kernels: Sequence[str]) -> dict[str, Timing]:
        """In ns for an instance of a workload. A kernel that cannot take it is left out."""
        file = self.run(*workload.split(), "--kernel", ",".join(kernels))
        return {one.row["kernel"]: one for one in timings(file, "cpu_time")
                if one.row["kernel"] in kernels}


class Problem(Protocol):
    SOURCE: str  # the file that holds the table, from the root of the project
    SETS: Sequence[str]  # the instruction sets that have a part of it, as GRIDMILL_CPU names them
    KERNELS: Sequence[str]  # that auto is held against
    CHECKS: Sequence[str]  # the workloads on which it is
    TOLERANCE: float  # of auto's time over the best kernel's

    def fit(self, bench: Bench) -> list[str]:
        """Measures, and returns the lines of C for this instruction set."""


def solve_linear(rows: list[list[float]]) -> Optional[list[float]]:
    """Gauss-Jordan elimination of an augmented matrix, or None if it is singular."""
    for i in range(len(rows)):
        pivot = max(range(i, len(rows)), key=lambda r: abs(rows[r][i]))
        if abs(rows[pivot][i]) < 1e-12:
            return None
        rows[i], rows[pivot] = rows[pivot], rows[i]
        unit = [value / rows[i][i] for value in rows[i]]
        rows = [[value - row[i] * one for value, one in zip(row, unit)] for row in rows]
        rows[i] = unit
    return [row[-1] for row in rows]


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    return sum(x * y for x, y in zip(a, b))


def fit_rates(terms: Sequence[Sequence[float]], times: Sequence[float],
              weights: Optional[Sequence[float]] = None) -> list[float]:
    """The rates, none negative, for which dot(rates, terms[i]) is nearest to times[i], by least
    squares of the relative errors. There are few terms, so it tries every subset of them."""
    wanted = list(weights or [1.0] * len(times))
    columns = [[term * weight / time for term, weight, time in zip(column, wanted, times)]
               for column in zip(*terms)]
    norms = [math.hypot(*column) or 1 for column in columns]
    columns = [[value / norm for value in column] for column, norm in zip(columns, norms)]
    best, least = [0.0] * len(columns), math.inf
    for size in range(1, len(columns) + 1):
        for used in itertools.combinations(range(len(columns)), size):
            found = solve_linear([[dot(columns[i], columns[j]) for j in used] +
                                  [dot(columns[i], wanted)] for i in used])
            if found is None or min(found) < 0:
                continue
            by_term = dict(zip(used, found))
            rates = [by_term.get(i, 0.0) for i in range(len(columns))]
            error = math.dist([dot(rates, row) for row in zip(*columns)], wanted)
            if error < least:
                best, least = rates, error
    return [rate / norm for rate, norm in zip(best, norms)]


def rewrite(source: pathlib.Path, instruction_set: str, lines: list[str]) -> None:
    """Replaces the lines between `/* refit: SET */` and the next `/* refit: end */`."""
    part = re.compile(rf"^( *)/\* refit: {instruction_set} \*/\n(.*?) */\* refit: end \*/",
                      re.MULTILINE | re.DOTALL)
    text = source.read_text()
    found = part.search(text)
    if not found:
        sys.exit(f"refit: {source} has no part marked /* refit: {instruction_set} */")
    table = "".join(f"{found[1]}{line}\n" for line in lines)
    source.write_text(text[:found.start(2)] + table + text[found.end(2):])


def check(problem: Problem, bench: Bench) -> bool:
    """Prints a Markdown table, and returns whether auto stayed near the best kernel."""
    print()
    head(f"Workload, with {bench.instruction_set}", "`auto` ran", "Best", "`auto` over it")
    holds = True
    for workload in problem.CHECKS:
        by_kernel = bench.time(workload, ["auto", *problem.KERNELS])
        auto = by_kernel.pop("auto")
        ratio, best = max((auto.over(timing), kernel) for kernel, timing in by_kernel.items())
        is_near = ratio <= problem.TOLERANCE
        holds = holds and is_near
        figure = f"{ratio:.2f}" if is_near else f"**{ratio:.2f}**"
        row(f"`{workload}`", auto.row["chosen"], best, figure)
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/refit", description=__doc__)
    parser.add_argument("problem", choices=PROBLEMS)
    parser.add_argument("sets", nargs="*", metavar="SET",
                        help="instruction sets, as GRIDMILL_CPU names them; by default all")
    parser.add_argument("--check", action="store_true",
                        help="change nothing, and exit 1 if auto is too far behind the best kernel")
    parser.add_argument("--gridmill", default=str(RELEASE),
                        help="the program to time")
    parser.add_argument("--seconds", type=float, default=0.1, help="for a kernel on a workload")
    arguments = parser.parse_intermixed_args()
    problem = cast(Problem, importlib.import_module(f"costs.{arguments.problem}"))
    unknown = set(arguments.sets) - set(problem.SETS)
    if unknown and not arguments.check:
        parser.error(f"the table has only {', '.join(problem.SETS)}")

    holds = True
    for instruction_set in arguments.sets or problem.SETS:
        bench = Bench(arguments.gridmill, instruction_set, arguments.seconds)
        if not bench.runs_here():
            print(f"refit: this CPU lacks {instruction_set}", file=sys.stderr)
        elif arguments.check:
            holds = check(problem, bench) and holds
        else:
            print(f"refit: measuring {instruction_set}", file=sys.stderr)
            rewrite(ROOT / problem.SOURCE, instruction_set, problem.fit(bench))
    return 0 if holds else 1
