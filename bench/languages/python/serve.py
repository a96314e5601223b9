"""Serves a Python solution; driver.h has the protocol. Each case runs in a fresh fork."""
from __future__ import annotations

import __future__
import ast
import inspect
import io
import json
import numbers
import os
import re
import sys
import time
import traceback
import types
from typing import Any, Iterable

SOURCE = os.path.join(os.environ["WORK"], "solution.py")
# Statements that only work with the input, arguments or tests of the author's own runs.
OWN_RUN = re.compile(r"\bstdin\b|\bargv\b|\bopen\(0\b|\bunittest\.main\b")
PRINTS, CASES, REPLIES = sys.stdout, open(3), open(4, "w", encoding="utf-8", errors="replace")


class Example(BaseException):
    """Stops a statement at top level that calls the solution, or reads input for it."""
    raised = False  # a bare `except` may swallow it

    def __init__(self) -> None:
        Example.raised = True


class NoInput(io.RawIOBase):
    loading = True

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self.loading:
            raise Example
        return 0


def reply(kind: str, number: int = 0, text: str = "") -> None:
    if not PRINTS.closed:
        PRINTS.flush()
    print(kind, number, *text.splitlines(), file=REPLIES, flush=True)
    if kind in ("start", "stop"):
        CASES.readline()


def reply_error(error: BaseException) -> None:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__)
             if frame.f_code.co_filename == SOURCE]
    if isinstance(error, SyntaxError) and not lines:
        reply("compile", error.lineno or 0, f"{type(error).__name__}: {error.msg}")
    else:
        reply("exception", lines[-1] if lines else 0, f"{type(error).__name__}: {error}")


def stop_example(frame: types.FrameType, event: str, argument: Any) -> None:
    if frame.f_code.co_name == "solution" and frame.f_code.co_filename == SOURCE:
        raise Example


def load() -> Any:
    """Runs the file statement by statement, but for examples and what uses their results."""
    with open(SOURCE, encoding="utf-8") as file:
        lines = file.readlines()
    tree = ast.parse("".join(lines), SOURCE)
    whole = compile(tree, SOURCE, "exec", dont_inherit=True)
    flags = whole.co_flags & __future__.annotations.compiler_flag
    module = sys.modules["submission"] = types.ModuleType("submission")
    module.__file__ = os.environ["ORIGINAL"]
    module.__package__, module.__path__ = "submission", [os.environ["BESIDE"]]  # for `from .a`
    sys.stdin = io.TextIOWrapper(io.BufferedReader(NoInput()))
    unset: set[str] = set()
    for statement in tree.body:
        names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
        code = compile(ast.Module([statement], []), SOURCE, "exec", flags, dont_inherit=True)
        needs_example = not unset.isdisjoint(name.id for name in names) or OWN_RUN.search(
            "".join(lines[statement.lineno - 1:statement.end_lineno]))
        Example.raised = False
        sys.settrace(stop_example)
        try:
            exec(code, vars(module))
        except BaseException:
            if not Example.raised and not needs_example:
                raise
            Example.raised = True
        finally:
            sys.settrace(None)
        if Example.raised or needs_example and isinstance(statement, ast.Assign):
            unset.update(name.id for name in names if isinstance(name.ctx, ast.Store))
        if Example.raised:
            reply("skipped", statement.lineno)
    NoInput.loading = False
    owner = getattr(module, os.environ["OWNER"], None)
    return getattr(owner() if owner else module, "solution", None)


def plain(value: Any) -> Any:
    """Tuples, deques, NumPy's types and 4.0 count as the lists and integers that they equal."""
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and value % 1 == 0:
        return int(float(value))
    if isinstance(value, Iterable) and not isinstance(value, (str, dict, set)):
        return [item if type(item) is int else plain(item) for item in value]
    return value


def call(solution: Any, lists: list[list[str]]) -> None:
    try:
        reply("start", os.getpid())
        start = time.perf_counter_ns()
        value = solution(*lists)
        reply("stop", time.perf_counter_ns() - start)
        reply("answer", 0, "None" if value is None else json.dumps(plain(value), default=repr))
    except BaseException as error:
        reply_error(error)


def main() -> None:
    sys.setrecursionlimit(sys.getrecursionlimit() + 10)  # our own frames are not the user's
    sys.path = [*sys.path[1:], os.environ["BESIDE"]]  # last, for a solution may be named queue.py
    reply("started")
    try:
        solution = load()
    except BaseException as error:
        return reply_error(error)
    parameters = inspect.signature(solution).parameters.values() if callable(solution) else []
    reply("ready", sum(parameter.default is parameter.empty for parameter in parameters))
    for line in CASES:
        child = os.fork()
        if child == 0:
            try:
                call(solution, [part.split() for part in line.split("|")[1:]])
            finally:
                os._exit(0)
        status = os.waitpid(child, 0)[1]
        if os.WIFSIGNALED(status):
            reply("signal", os.WTERMSIG(status))
        else:
            reply("done", os.WEXITSTATUS(status))


if __name__ == "__main__":
    main()
