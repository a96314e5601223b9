"""gridmill report, on result files whose figures are known."""
import html.parser
import json
import os
import re
import shutil
import subprocess
import unittest
import urllib.parse
import xml.etree.ElementTree as ElementTree

from harness import CASES, CommandTest

BUILD = {"version": "1.0.0", "commit": "abc1234", "compiler": "GCC 12", "flags": "-O3"}
HOSTILE = ["<script>alert(1)</script>&amp;", "`touch made`@x a_b^c{d} 100%s", "'\"\\ ~L0_ | [x](y)",
           "# *빛* ![z](z)", "'; system('touch made'); '"]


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
    runs = [{"family_index": i, "run_type": "iteration", "cpu_time": 1.0,
             "real_time": each["ns"] * each["cells"] * (1 + step / 100)}
            for i, each in enumerate(rows) for step in range(-3, 4) if each["ns"]]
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
    return bench([row(f"w --{flag} {value}", solver, (s + 1) * (v + 1), sweep_flag=flag,
                      sweep_value=str(value), sweep_series="w")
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
        self.within, self.continued = self.texts, ""
        self.feed(path.read_text(encoding="utf-8"))
        self.text = "\n".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.ids += [value for name, value in attributes if name == "id"]
        if tag in ("svg", "tr"):
            self.within = []
            (self.plots if tag == "svg" else self.rows).append(self.within)
        if tag in ("small", "wbr"):
            self.continued = self.within.pop()

    def handle_endtag(self, tag):
        if tag in ("svg", "tr"):
            self.within = self.texts

    def handle_data(self, data):
        in_row = self.rows and self.within is self.rows[-1]
        self.within.append(self.continued + data if in_row else data.strip())
        self.continued = ""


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
        self.assertIn(["light-large", "auto, 1 thread", "1.09", "1.25", "17.8×"], page.rows)
        self.assertIn("ideal", threads)
        self.assertIn(["light-contest", "auto, 4 threads", "3.00x (2.91-3.09)", "75%"], page.rows)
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

    def test_several_solvers_and_their_latency(self):
        page = self.report(rivals("a.c", "b.py"))
        times, speedups, latency = page.plots
        self.assertLessEqual({"a.c, 1 thread", "97.0", "b.py, 1 thread", "194"}, set(times))
        self.assertLessEqual({"w vs reference", "1.03×", "0.515×"}, set(speedups))
        self.assertLessEqual({"w: b.py, 1 thread", "2.00", "30.0", "400"}, set(latency))
        self.assertIn(["b.py", "1", "2.00 us", "30.0 us", "400 us", "gridmill gen w --first 1"],
                      page.rows)

    def test_a_sweep_is_one_plot_against_its_flag(self):
        for flag, values in (("letters", "4 8 26"), ("cranes", "0 5 10"), ("seed", f"1 2 {2**63}"),
                             ("family", "blobs spiral"), ("mix", "1:1:1 0:1:1"),
                             ("requests", "1 100 10000")):
            with self.subTest(flag):
                page = self.report(sweep(flag, values.split()))
                [plot] = page.plots
                self.assertIn(f"Time against {flag}", page.texts)
                self.assertLessEqual({"a.c, 1 thread", "b.py, 1 thread", *values.split()},
                                     set(plot))

    def test_shapes_of_one_area_are_told_apart(self):
        [plot] = self.report(sweep("size", ["1x100", "10x10", "100x1"])).plots
        self.assertLessEqual({"1×100", "10²", "100×1", "6.00"}, set(plot))

    def test_a_solver_timed_at_one_value_stays_in_the_sweep(self):
        file = sweep("letters", [4, 8])
        file["rows"][3]["ns"] = 0
        self.assertIn("b.py, 1 thread", self.report(bench(file["rows"])).plots[0])

    def test_crowded_positions_keep_their_labels_apart(self):
        self.report(sweep("count", [*range(1000, 1030), 5000]), out="README.md")
        texts = [text for text, _ in shapes(self.folder / "sweep.svg")[0]]
        self.assertEqual([text for text in texts if len(text) == 4], ["1000", "5000"])

    def test_a_history_is_a_trend_with_intervals(self):
        file = history([2, 2, 0, 3])
        file["benchmarks"][14]["real_time"] *= 1.2  # one round of the last commit
        page = self.report(file)
        [plot] = page.plots
        self.assertIn("History of A..B", page.texts)
        self.assertEqual([text for text in plot if "Change it" in text],
                         [f"{digit * 7} Change it" for digit in "013013"])
        self.assertIn("1.50", plot)
        self.assertIn(["3" * 12, "1", "3.03", "1.50x (1.50-1.80)", "1.50x (1.50-1.80)", "slower",
                       "Change it"], page.rows)

    def test_no_line_runs_through_a_text(self):
        self.report(rivals("a.c", "b.py"), history([2, 1.9, 9, 1]), out="README.md")
        for name, value in ("speedup", "0.515×"), ("history", "0.950"):
            texts, strokes = shapes(self.folder / f"{name}.svg")
            self.assertIn(value, dict(texts))
            self.assertTrue([box for box in strokes if box[0] == box[2] and box[3] - box[1] > 30])
            self.assertEqual([text for text, box in texts
                              if any(overlap(box, stroke) for stroke in strokes)], [])

    @unittest.skipUnless(shutil.which("chromium"), "Chromium is not installed")
    def test_nothing_is_clipped_in_a_browser(self):
        self.report(rivals("a.c", "folder/" * 12 + "b.py", "빛" * 40), full_suite(),
                    history([2, 3], subject="Make it longer " * 9),
                    comparison([("forklift-contest --letters 4", 0.01, "faster")]))
        widths = [320, 375, 720, 1070, 1400]
        (self.folder / "frames.html").write_text("".join(
            f"<iframe src=report.html width={width}></iframe>" for width in widths) + """<script>
            onload = () => document.body.textContent = JSON.stringify(Array.from(frames, frame =>
                [...frame.document.querySelectorAll("html, div, td, svg")].filter(box =>
                    box.scrollWidth > box.clientWidth + 1 || box.tagName == "svg" &&
                    [...box.querySelectorAll("text")].map(t => t.getBoundingClientRect()).some(
                        text => text.width && (text.left < box.getBoundingClientRect().left ||
                                               text.right > box.getBoundingClientRect().right))
                ).map(box => box.textContent.replace(/\\s+/g, " ").slice(0, 80))))</script>""")
        done = subprocess.run(
            ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
             "--disable-background-networking", "--disable-component-update", "--disable-sync",
             f"--user-data-dir={self.folder}/profile", "--allow-file-access-from-files",
             *["--no-sandbox"] * (os.geteuid() == 0), "--dump-dom",
             (self.folder / "frames.html").as_uri()], capture_output=True, text=True, timeout=600)
        self.assertIn(json.dumps([[]] * len(widths), separators=",:"), done.stdout)

    def test_files_of_release_1(self):
        saved = CASES / "release-1"
        self.gridmill("report", saved / "bench.json", saved / "comparison.json", "--out", "a.html")
        page = Page(self.folder / "a.html")
        self.assertLessEqual({"forklift-contest --count 200 vs plain", "7.97×"}, set(page.plots[0]))
        self.assertIn("Before and after", page.texts)

    def test_a_second_report_leaves_the_plots_of_the_first(self):
        plots = {}
        for number, name in enumerate(["README", "a", "a-size", "a.speedup", "빛 (1) #[x]%20"]):
            self.report(rivals(f"{number}.c"), sweep("letters", [1, number + 2]), full_suite(),
                        out=name + ".md")
            links = re.findall(r"!\[.*\]\(([\w%.-]+)\)", (self.folder / f"{name}.md").read_text())
            files = [self.folder / urllib.parse.unquote(link) for link in links]
            self.assertEqual(len(set(files) - set(plots)), 5)
            plots.update((file, file.read_bytes()) for file in files)
        self.assertEqual({file: file.read_bytes() for file in self.folder.glob("*.svg")}, plots)

    def test_files_of_one_build_make_one_sweep(self):
        files = [bench([row(f"light-contest --size {side}x{side}", "auto", side, side=side)])
                 for side in (100, 10)]
        self.assertIn(["light-contest", "auto, 1 thread", "1.50"], self.report(*files).rows)
        files[1]["warnings"] = ["noisy"]
        self.assertIn("Warning: noisy", self.report(*files).texts)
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
        self.report(full_suite(), full_suite(), out="measure/README.md")
        links = re.findall(r"!\[.*\]\((.*)\)", (results / "README.md").read_text())
        self.assertEqual(links, [f"{name}{number}.svg" for number in ("", "-2")
                                 for name in ("speedup", "size-sweep", "thread-sweep")])
        self.assertCountEqual(os.listdir(results), links + ["README.md", "notes.md"])
        self.assertEqual((results / "notes.md").read_text(), "mine")

    def test_labels_and_file_names_stay_text(self):
        for text in HOSTILE:
            name = text.replace("/", "")
            files = (bench([row(text, "plain", 2), row(text, text, 1)], cpu=text),
                     history([1, 2], subject=text[:24], name=text),
                     sweep(text, [text, "b"], [text]),
                     comparison([(text, 2.0, "slower")], name=text))
            page = self.report(*files, name=name)
            self.assertLessEqual({f"{text} vs plain"}, set(page.plots[0]))
            self.assertIn(f"0000000 {text[:24]}".strip(), page.plots[1])
            self.assertLessEqual({f"{text}, 1 thread", text}, set(page.plots[2]))
            self.assertIn(text, page.plots[3])
            self.assertIn(f"History of {text}", page.texts)
            self.assertIn(f"{name}0.json", page.texts)
            self.assertIn(f"{text}, 4 cores, Linux", page.texts)
            self.assertEqual(page.rows[-1][0], text)
            self.assertNotIn("script", page.tags)

            self.report(*files, name=name, out="page.md")
            self.assertIn(text, ElementTree.parse(self.folder / "page.change.svg").getroot()
                          .itertext())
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
        quick = ["--count", 2, "--seconds", 0.01, "--threads", 1, "--out", "real.json"]
        for words, shown in ((["light", "--size", "8x8", "--latency"], {"auto, 1 thread", "worst"}),
                             (["forklift", "--letters", "4,8,26"], {"plain, 1 thread", "letters"})):
            self.gridmill("bench", *words, *quick)
            self.gridmill("report", "real.json", "--out", "real.html")
            self.assertLessEqual(shown, set(sum(Page(self.folder / "real.html").plots, [])))

    def test_a_result_file_is_never_overwritten(self):
        result = self.folder / "result"
        result.write_text(json.dumps(full_suite()))
        (self.folder / "soft.html").symlink_to(result)
        os.link(result, self.folder / "hard.html")
        os.link(result, self.folder / "a.speedup.svg")
        for out in "./result", "soft.html", "hard.html", "a.md":
            done = self.gridmill("report", "result", "--out", out, status=2)
            self.assertIn("reads that file", done.stderr)
        with open(result, "ab") as appended:
            self.gridmill("report", "result", "--out", "/dev/stdout", stdout=appended, status=2)
        self.assertEqual(json.loads(result.read_text()), full_suite())

    def test_faults_are_named_and_leave_no_page(self):
        done = self.report(full_suite(), status=3, env={**os.environ, "PATH": str(self.folder)})
        self.assertIn("gnuplot", done.stderr)
        self.assertIn("run1.json", self.report(full_suite(), {"grid": ["S"]}, status=2).stderr)
        self.assertIn("none/a.html", self.report(full_suite(), out="none/a.html", status=3).stderr)
        (self.folder / "a.speedup.svg").mkdir()
        self.assertIn("speedup.svg", self.report(full_suite(), out="a.md", status=3).stderr)
        self.assertIn("not a result", self.report(full_suite(), out="run1.json", status=2).stderr)
        self.assertIn("--out", self.gridmill("report", "run0.json", status=2).stderr)
        self.assertCountEqual(os.listdir(self.folder), ["run0.json", "run1.json", "a.speedup.svg"])


if __name__ == "__main__":
    unittest.main()
