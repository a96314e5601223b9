"""Result files whose figures are known, and ways to read the reports of them."""
import html.parser
import json
import re
import xml.etree.ElementTree as ElementTree

from harness import CommandTest

BUILD = {"version": "1.0.0", "commit": "abc1234", "compiler": "GCC 12", "flags": "-O3"}


def context(kind, **changes):
    return {"gridmill_format": 1, "kind": kind, "date": "2026-01-02T03:04:05Z", "complete": True,
            "cpu": "Test CPU", "num_cpus": 4, "system": "Linux", **BUILD, **changes}


def row(workload, kernel, ns, threads=1, side=64, group="workloads", **more):
    role = {"reference": "baseline", "plain": "baseline", "read": "read"}.get(kernel, "engine")
    return {"group": group, "workload": workload, "problem": "light", "seed": "1", "rows": side,
            "cols": side, "block": 1, "role": role, "kernel": kernel, "chosen": kernel,
            "threads": threads, "instances": 1, "cells": side * side, "passes": 1,
            "digest": "0" * 16, "checked_by": "sweep", "note": "", "peak_bytes": 0,
            "share_left": 0.0, "ns": ns, **more}


def bench(rows, **changes):
    """Each row has seven repetitions within 3% of its `ns` a cell, or none."""
    runs = [{"family_index": i, "run_type": "iteration", "cpu_time": time, "real_time": time}
            for i, each in enumerate(rows) for step in range(-3, 4) if each["ns"]
            for time in [each["ns"] * each["cells"] * (1 + step / 100)]]
    return {"context": context("bench", **changes), "rows": rows, "benchmarks": runs}


def comparison(changes, name="HEAD"):
    rows = [{"workload": workload, "threads": 1, "samples": 20, "base_kernel": "tiles",
             "new_kernel": "tiles", "base_ns_per_cell": 2.0, "new_ns_per_cell": 2.0 * ratio,
             "ratio": ratio, "low": ratio * 0.98, "high": ratio * 1.02, "enough_samples": True,
             "verdict": verdict} for workload, ratio, verdict in changes]
    return {"context": context("comparison"), "base": {"name": name, **BUILD},
            "new": {"name": ".", **BUILD}, "paired": True, "threshold": 0.03, "warnings": [name],
            "rows": rows}


def full_suite():
    """Time is linear up to 1024 a side, and grows as cells^1.25 from there."""
    rows = [row("light-small", "reference", 60), row("light-small", "auto", 1.5),
            row("light-small", "auto", 0.5, 4), row("light-small", "read", 0.05),
            row("forklift-peel", "reference", 0, note="too slow"),
            row("forklift-peel", "plain", 21), row("forklift-peel", "auto", 3)]
    rows += [row(f"light-large --size {side}x{side}", "auto", 2 * max(1, side / 1024) ** 0.5,
                 side=side, group="size-sweep") for side in (16, 256, 1024, 4096, 16384)]
    return bench(rows + [row("light-contest", "auto", ns, threads, group="thread-sweep")
                         for threads, ns in ((1, 6), (2, 3), (4, 2))])


def sweep(flag, values, solvers=("a.c", "b.py")):
    """Solver s takes s + 1 times as long as the first, which takes 1, 2, 3... ns a cell."""
    def size(value):
        return dict(zip(("rows", "cols"), map(int, value.split("x")))) if flag == "size" else {}

    return bench([row(f"w --{flag} {value}", solver, (s + 1) * (v + 1), sweep_flag=flag,
                      sweep_value=str(value), sweep_series="w", **size(value))
                  for v, value in enumerate(values) for s, solver in enumerate(solvers)])


def history(times, subject="Change it", name="A..B"):
    return bench([row(workload, str(i) * 12, ns, subject=subject, paired=True)
                  for workload in ("w", "v") for i, ns in enumerate(times)],
                 history=name, threshold=0.03)


def rivals(*names):
    return bench([row("w", "reference", 100)] + [
        row("w", name, 97 * (i + 1), role="solution", median_ns=2e3, p99_ns=3e4, worst_ns=4e5,
            slowest=f"gridmill gen w --first {i}") for i, name in enumerate(names)])


def shapes(path):
    """An SVG file's texts and its solid strokes, each with its left, top, right and bottom."""
    texts, strokes = [], []
    for element in ElementTree.parse(path).iter():
        text = "".join(element.itertext()).strip()
        place = re.fullmatch(r"translate\(([\d.]+),([\d.]+)\)", element.get("transform", ""))
        if text and place and element.find("{*}text") is not None:
            x, y, width = float(place[1]), float(place[2]), 7 * len(text)
            x -= width * {"start": 0, "middle": 0.5, "end": 1}[element.get("text-anchor")]
            texts.append((text, (x, y - 10, x + width, y)))
        corners = re.findall(r"([ML])([\d.]+),([\d.]+)", element.get("d", ""))
        for start, end in zip(corners, corners[1:]):
            if end[0] == "L" and not element.get("stroke-dasharray"):
                xs, ys = (sorted([float(start[i]), float(end[i])]) for i in (1, 2))
                strokes.append((xs[0], ys[0], xs[1], ys[1]))
    return texts, strokes


def overlap(a, b):
    return a[0] <= b[2] and b[0] <= a[2] and a[1] <= b[3] and b[1] <= a[3]


class Page(html.parser.HTMLParser):
    """The texts of a page's plots, its other texts, its table rows, its tags and its ids."""

    def __init__(self, path):
        super().__init__()
        self.plots, self.texts, self.rows, self.tags, self.ids = [], [], [], set(), []
        self.headings, self.conclusions = [], []
        self.within, self.continued, self.also = self.texts, "", None
        self.feed(path.read_text(encoding="utf-8"))
        self.text = "\n".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        if tag in ("svg", "tr"):
            self.within = []
            (self.plots if tag == "svg" else self.rows).append(self.within)
        if tag in ("h1", "h2"):
            self.also = self.headings
        if "conclusion" in dict(attributes).get("class", ""):
            self.also = self.conclusions
        if tag == "small":
            self.continued = self.within.pop()

    def handle_endtag(self, tag):
        if tag in ("svg", "tr"):
            self.within = self.texts

    def handle_data(self, data):
        in_row = self.rows and self.within is self.rows[-1]
        self.within.append(self.continued + data if in_row else data.strip())
        if self.also is not None:
            self.also.append(data)
        self.continued, self.also = "", None


class Reporting(CommandTest):
    def report(self, *contents, out="report.html", name="run", **options):
        names = [f"{name}{i}.json" for i in range(len(contents))]
        for path, content in zip(names, contents):
            (self.folder / path).write_text(json.dumps(content))
        done = self.gridmill("report", *names, "--out", out, **options)
        return Page(self.folder / out) if out.endswith(".html") and not done.returncode else done
