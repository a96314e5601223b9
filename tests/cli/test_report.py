"""gridmill report, on result files whose figures are known."""
import html.parser
import json
import os
import re
import unittest
import xml.etree.ElementTree as ElementTree

from harness import CommandTest

BUILD = {"version": "1.0.0", "commit": "abc1234", "compiler": "GCC 12", "flags": "-O3"}
HOSTILE = ["<script>alert(1)</script>&amp;", "`touch made`@x a_b^c{d} 100%s", "'\"\\ ~L0_ | [x](y)",
           "# *빛* ![z](z)", "'; system('touch made'); '"]


def context(kind, **changes):
    return {"gridmill_format": 1, "kind": kind, "date": "2026-01-02T03:04:05Z", "complete": True,
            "cpu": "Test CPU", "num_cpus": 4, "system": "Linux", **BUILD, **changes}


def row(workload, kernel, ns, threads=1, side=64, group="workloads", note=""):
    role = {"reference": "baseline", "plain": "baseline", "read": "read"}.get(kernel, "engine")
    return {"group": group, "workload": workload, "problem": "light", "seed": "1", "rows": side,
            "cols": side, "block": 1, "role": role, "kernel": kernel, "chosen": kernel,
            "threads": threads, "instances": 1, "cells": side * side, "passes": 1,
            "digest": "0" * 16, "checked_by": "sweep", "note": note, "peak_bytes": 0,
            "share_left": 0.0, "ns": ns}


def bench(rows, **changes):
    """Each row has five repetitions within 2% of its `ns` a cell, or none."""
    runs = [{"family_index": i, "run_type": "iteration", "cpu_time": 1.0,
             "real_time": each["ns"] * each["cells"] * (1 + step / 100)}
            for i, each in enumerate(rows) for step in range(-2, 3) if each["ns"]]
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


class Page(html.parser.HTMLParser):
    """The texts of a page's plots, its other texts, its table rows, its tags and its ids."""

    def __init__(self, path):
        super().__init__()
        self.plots, self.texts, self.rows, self.tags, self.ids = [], [], [], set(), []
        self.within = self.texts
        self.feed(path.read_text(encoding="utf-8"))
        self.text = "\n".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        if tag in ("svg", "tr"):
            self.within = []
            (self.plots if tag == "svg" else self.rows).append(self.within)

    def handle_endtag(self, tag):
        if tag in ("svg", "tr"):
            self.within = self.texts

    def handle_data(self, data):
        self.within.append(data.strip())


class ReportTest(CommandTest):
    def report(self, *contents, out="report.html", name="run", **options):
        names = [f"{name}{i}.json" for i in range(len(contents))]
        for path, content in zip(names, contents):
            (self.folder / path).write_text(json.dumps(content))
        done = self.gridmill("report", *names, "--out", out, **options)
        return Page(self.folder / out) if out.endswith(".html") and not done.returncode else done

    def test_a_benchmark_gets_every_section(self):
        page = self.report(full_suite())
        speedups, sizes, threads = page.plots
        self.assertLessEqual({"light-small vs reference", "40.0×", "120×"}, set(speedups))
        self.assertLessEqual({"forklift-peel vs plain", "7.00×"}, set(speedups))
        self.assertNotIn("forklift-peel vs reference", speedups)
        self.assertIn("auto, 1 thread: exponent 1.09", sizes)
        self.assertIn("16384²", sizes)
        self.assertIn(["auto, 1 thread", "1.09", "1.25", "17.8×"], page.rows)
        self.assertIn("ideal", threads)
        self.assertIn(["light-contest", "auto, 4 threads", "3.00× (2.91-3.09)", "75%"], page.rows)
        self.assertIn(["light-small", "auto, 1 thread", "1.50", "0.0500", "30.0"], page.rows)
        self.assertIn("Test CPU, 4 cores", page.text)
        self.assertEqual(len(page.ids), len(set(page.ids)))
        self.assertFalse(page.tags & {"img", "link", "script"})

    def test_a_comparison_shows_before_and_after(self):
        page = self.report(comparison([("a", 0.5, "faster"), ("b", 0.0, "wrong answer")]))
        ratios, times = page.plots
        self.assertIn("0.500", ratios)
        self.assertLessEqual({"2.00", "1.00", "base", "new"}, set(times))
        self.assertIn("Warning: the answers differ on b.", page.texts)

    def test_files_of_one_build_make_one_sweep(self):
        files = [bench([row(f"light-contest --size {side}x{side}", "auto", side, side=side)])
                 for side in (100, 10)]
        self.assertIn(["auto, 1 thread", "1.50"], self.report(*files).rows)
        files[1]["context"]["commit"] = "another"
        self.assertEqual(self.report(*files).plots, [])

    def test_failures_and_gaps_are_told(self):
        page = self.report(bench([row("w", "auto", 0, note="FAILED: digest")], complete=False))
        self.assertIn("Warning: auto, 1 thread on w FAILED: digest", page.texts)
        self.assertIn("did not finish", page.text)
        self.assertEqual(self.report(bench([]), comparison([])).plots, [])

    def test_markdown_leaves_other_files_alone(self):
        results = self.folder / "results"
        results.mkdir()
        (results / "notes.md").write_text("mine")
        self.report(full_suite(), full_suite(), out="results/README.md")
        links = re.findall(r"!\[.*\]\((.*)\)", (results / "README.md").read_text())
        self.assertEqual(links, [f"{name}{number}.svg" for number in ("", "-2")
                                 for name in ("speedup", "size-sweep", "thread-sweep")])
        self.assertCountEqual(os.listdir(results), links + ["README.md", "notes.md"])
        self.assertEqual((results / "notes.md").read_text(), "mine")

    def test_labels_and_file_names_stay_text(self):
        for text in HOSTILE:
            name = text.replace("/", "")
            files = (bench([row(text, "plain", 2), row(text, text, 1)], cpu=text),
                     comparison([(text, 2.0, "slower")], name=text))
            page = self.report(*files, name=name)
            self.assertLessEqual({f"{text} vs plain", f"{text}, 1 thread"}, set(page.plots[0]))
            self.assertIn(text, page.plots[1])
            self.assertIn(f"{name}0.json", page.texts)
            self.assertIn(f"{text}, 4 cores, Linux", page.texts)
            self.assertEqual(page.rows[-1][0], text)
            self.assertNotIn("script", page.tags)

            self.report(*files, name=name, out="page.md")
            self.assertIn(text, ElementTree.parse(self.folder / "change.svg").getroot().itertext())
            markdown = (self.folder / "page.md").read_text(encoding="utf-8")
            self.assertNotRegex(re.sub(r"\\.|(?m:^!\[.*\.svg\)$)", "", markdown), r"[<`*_\[&~]")
            self.assertIn(text, re.sub(r"\\(.)", r"\1", markdown))
        self.assertFalse((self.folder / "made").exists())

    def test_a_long_label_keeps_its_ends(self):
        page = self.report(comparison([("a" + "빛" * 300 + "z", 1.0, "no change")]))
        self.assertRegex("\n".join(page.plots[0]), "(?m)^a빛{1,26}…빛{1,26}z$")

    def test_absurd_figures_are_not_plotted(self):
        for ns in (0.0, 1e300):
            changed = comparison([("a", 0.5, "faster")])
            changed["rows"][0]["new_ns_per_cell"] = ns
            self.assertNotIn("new", self.report(changed).plots[1])

    def test_what_bench_writes_is_read(self):
        self.gridmill("bench", "light", "--size", "8x8", "--count", 4, "--seconds", 0.01,
                      "--threads", 1, "--out", "real.json")
        self.gridmill("report", "real.json", "--out", "real.html")
        self.assertIn("auto, 1 thread", Page(self.folder / "real.html").plots[0])

    def test_faults_are_named_and_leave_no_page(self):
        done = self.report(full_suite(), status=3, env={**os.environ, "PATH": str(self.folder)})
        self.assertIn("gnuplot", done.stderr)
        self.assertIn("run1.json", self.report(full_suite(), {"grid": ["S"]}, status=2).stderr)
        self.assertIn("none/a.html", self.report(full_suite(), out="none/a.html", status=3).stderr)
        (self.folder / "speedup.svg").mkdir()
        self.assertIn("speedup.svg", self.report(full_suite(), out="a.md", status=3).stderr)
        self.assertIn("not a result", self.report(full_suite(), out="run1.json", status=2).stderr)
        self.assertIn("--out", self.gridmill("report", "run0.json", status=2).stderr)
        self.assertCountEqual(os.listdir(self.folder), ["run0.json", "run1.json", "speedup.svg"])


if __name__ == "__main__":
    unittest.main()
