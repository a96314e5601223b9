"""Serves Python; docs/languages.md has the protocol. A fork gives a case its fresh state."""
from __future__ import annotations

import inspect
import json
import numbers
import os
import sys
import time
import traceback
import types
from collections.abc import Callable, Iterable

CODE = os.environ["CODE"]
SLOW_NS = 1000000
PRINTS, REQUESTS = sys.stdout, open(3)
REPLIES = open(4, "w", encoding="utf-8", errors="replace")


def reply(kind: str, number: int = 0, text: str = "") -> None:
    print(kind, number, *text.splitlines(), file=REPLIES)


def flush() -> None:
    if not PRINTS.closed:
        PRINTS.flush()
    REPLIES.flush()


def reply_error(error: BaseException) -> None:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__)
             if frame.f_code.co_filename == CODE]
    reply("exception", lines[-1] if lines else 0, f"{type(error).__name__} {error}")


def reply_cost(wall_start: int, cpu_start: int) -> None:
    wall = time.perf_counter_ns() - wall_start
    reply("cost", wall, str(time.process_time_ns() - cpu_start))
    if wall > SLOW_NS:
        REPLIES.flush()


def takes(function: object) -> int:
    """1 if it can be called with one list, 2 if with two, 3 if either."""
    if not callable(function):
        return 0
    total = 0
    for count in 1, 2:
        try:
            inspect.signature(function).bind(*range(count))
        except TypeError:
            continue
        total += count
    return total


def load() -> Callable[..., object]:
    with open(CODE, encoding="utf-8") as file:
        code = compile(file.read(), CODE, "exec", dont_inherit=True)
    module = sys.modules["submission"] = types.ModuleType("submission")
    module.__file__ = os.environ["ORIGINAL"]
    module.__package__, module.__path__ = "submission", [os.environ["BESIDE"]]  # for `from .a`
    exec(code, vars(module))
    owners = [each for each in vars(module).values()
              if isinstance(each, type) and "solution" in vars(each)]
    if callable(vars(module).get("solution")) or not owners:
        solution: Callable[..., object] = vars(module).get("solution", "")
        reply("ready", takes(solution))
        return solution
    owner = vars(module).get("Solution", owners[-1])
    reply("ready", takes(owner().solution))
    return lambda *lists: owner().solution(*lists)


def plain(value: object) -> object:
    """Tuples, generators, NumPy's types and 4.0 count as the lists and integers that they equal."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and value % 1 == 0:
        return int(float(value))
    if isinstance(value, Iterable) and not isinstance(value, (str, dict, set)):
        return [item if type(item) is int else plain(item) for item in value]
    return value


def reply_answer(value: object) -> None:
    reply("answer", 0, "None" if value is None else json.dumps(plain(value), default=repr))


def peak_bytes() -> int:
    """Code that is merely mapped is left out."""
    with open("/proc/self/status", "rb") as file:
        status = file.read().split()
    peak, mapped = (int(status[status.index(name) + 1]) for name in (b"VmHWM:", b"RssFile:"))
    return 1024 * (peak - mapped)


def solve_here(solution: Callable[..., object], lists: list[list[str]]) -> None:
    try:
        before = peak_bytes()
        cpu, wall = time.process_time_ns(), time.perf_counter_ns()
        value = solution(*lists)
        if type(value) is not list:
            value = plain(value)  # a generator does its work only now
        reply_cost(wall, cpu)
        reply("peak", max(peak_bytes() - before, 0))
        reply_answer(value)
    except BaseException as error:
        reply_error(error)
    flush()


def solve(solution: Callable[..., object], lists: list[list[str]]) -> None:
    child = os.fork()
    if child == 0:
        try:
            solve_here(solution, lists)
        finally:
            os._exit(0)
    status = os.waitpid(child, 0)[1]
    if os.WIFSIGNALED(status):
        reply("signal", os.WTERMSIG(status))
    else:
        reply("exit", os.WEXITSTATUS(status))


def time_calls(solution: Callable[..., object], kept: list[tuple[list[list[str]], object]],
               first: int, calls: int, group: int) -> None:
    """Each answer is compared at once, since the next call may reuse its list."""
    for start in range(first, first + calls, group):
        positions = [at % len(kept) for at in range(start, min(start + group, first + calls))]
        work = [(at, [words.copy() for words in kept[at][0]], kept[at][1]) for at in positions]
        cpu, wall = time.process_time_ns(), time.perf_counter_ns()
        try:
            for at, lists, expected in work:
                value = solution(*lists)
                if type(value) is type(expected) and value == expected:
                    continue
                value = plain(value)
                if type(value) is not type(expected) or value != expected:
                    reply("at", at)
                    return reply_answer(value)
        except BaseException as error:
            reply("at", at)
            return reply_error(error)
        reply_cost(wall, cpu)


def serve(solution: Callable[..., object]) -> None:
    kept: list[tuple[list[list[str]], object]] = []
    for line in REQUESTS:
        (verb, *words), *lists = [part.split() for part in line.split("|")]
        given = [int(word) for word in words]
        if verb == "keep":
            kept.append((lists, given[0] if len(lists) == 2 else given))
            continue
        if verb == "solve":
            solve(solution, lists)
        else:
            time_calls(solution, kept, *given)
        reply("done")
        flush()


def main() -> None:
    sys.setrecursionlimit(sys.getrecursionlimit() + 10)  # our own frames are not the user's
    sys.path = [*sys.path[1:], os.environ["BESIDE"]]  # last, for a solution may be named queue.py
    reply("started")
    flush()
    try:
        solution = load()
    except BaseException as error:
        return reply_error(error)
    finally:
        reply("done")
        flush()
    serve(solution)


if __name__ == "__main__":
    main()
