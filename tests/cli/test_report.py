"""gridmill report, on result files whose figures are known."""
import json
import os
import pty
import re
import shutil
import unittest
import urllib.parse
import xml.etree.ElementTree as ElementTree

from harness import CASES
from reporting import (Page, Reporting, bench, comparison, full_suite, history, overlap, rivals,
                       row, shapes, sweep)

HOSTILE = ["<script>alert(1)</script>&amp;", "`touch made`@x a_b^c{d} 100%s", "'\"\\ ~L0_ | [x](y)",
           "# *빛* ![z](z)", "'; system('touch made'); '"]
OUR_MARKDOWN = r"(?m)\\.|^!\[|\]\([\w.-]*\.svg\)$|^<!--.*|^(> )?\*\*|(?<=Warning:)\*\*|\*\*$"


class ReportTest(Reporting):
    def test_a_benchmark_gets_every_section(self):
        page = self.report(full_suite())
        speedups, sizes, threads = page.plots
        self.assertLessEqual({"light-small vs reference", "40.0×", "120×"}, set(speedups))
        self.assertLessEqual({"forklift-peel vs plain", "7.00×"}, set(speedups))
        self.assertNotIn("forklift-peel vs reference", speedups)
        self.assertIn("auto: exponent 1.09", sizes)
        self.assertIn("16384²", sizes)
        self.assertIn(["light-large", "auto", "1.09", "1.25", "17.8×"], page.rows)
        self.assertIn("ideal", threads)
        self.assertIn(["light-contest", "auto on 4 threads", "3.00× (2.91-3.09)", "75%"], page.rows)
        self.assertIn(["light-small", "auto", "1.50", "0.0500", "30.0×"], page.rows)
        self.assertIn("Test CPU, 4 cores", page.text)
        self.assertEqual(len(page.ids), len(set(page.ids)))
        self.assertFalse(page.tags & {"img", "link", "script"})

    def test_the_summary_comes_first_and_no_headings_are_alike(self):
        page = self.report(full_suite(), full_suite(), comparison([("a", 0.5, "faster")]))
        self.assertEqual(page.conclusions, [
            *["gridmill on one thread is 40× faster than the naive reference."] * 2,
            "The working tree is 2.0× faster than HEAD."])
        self.assertLess(page.text.index("The working tree"), page.text.index("Overview"))
        self.assertEqual(len(page.headings), len(set(page.headings)))

    def test_the_method_names_the_clock(self):
        def method(*waits):
            return self.report(bench([row("w", f"k{i}", 1, paired=True, never_waits=not each)
                                      for i, each in enumerate(waits)])).text
        self.assertIn("Ratios are by processor time", method(False, False))
        self.assertIn("Ratios are by the wall clock", method(False, True))
        self.assertIn("Every other ratio is by the wall clock", method(False, False, True))

    def test_the_method_names_the_rows_that_ran_apart(self):
        def method(paired):
            return self.report(bench([row("w", "a", 1, paired=paired), row("w", "b", 1)])).text
        self.assertIn("Some rows ran apart from the rounds (b)", method(True))
        self.assertIn("The rows ran one after another", method(False))

    def test_a_comparison_shows_before_and_after(self):
        page = self.report(comparison([("a", 0.5, "faster"), ("b", 0.0, "wrong answer")]))
        ratios, times = page.plots
        self.assertIn("0.500", ratios)
        self.assertLessEqual({"2.00", "1.00", "base", "new"}, set(times))
        self.assertIn("FAILED the check in 1 of 2 rows", page.conclusions[0])

    def test_several_solvers_and_their_latency(self):
        page = self.report(rivals("a.c", "b.py"))
        times, speedups, latency = page.plots
        self.assertLessEqual({"a.c", "97.0", "b.py", "194"}, set(times))
        self.assertLessEqual({"w vs reference", "1.03×", "0.515×"}, set(speedups))
        self.assertLessEqual({"w: b.py", "2.00", "30.0", "400"}, set(latency))
        self.assertIn(["b.py", "2.00 µs", "30.0 µs", "400 µs"], page.rows)
        self.assertIn("gridmill gen w --first 1  # b.py", page.text)

    def test_a_lead_within_the_noise_is_no_win(self):
        def conclusion(lead):
            times = ("v", "a.c", 100), ("v", "b.c", 101), ("w", "a.c", lead), ("w", "b.c", 100)
            rows = [row(*each, role="solution") for each in times]
            return self.report(bench(rows)).conclusions[0]
        self.assertIn("No solver is clearly the fastest", conclusion(101))
        self.assertIn("The fastest is b.c on 1 workload.", conclusion(200))

    def test_a_sweep_is_one_plot_against_its_flag(self):
        for flag, values in (("letters", "4 8 26"), ("cranes", "0 5 10"), ("seed", f"1 2 {2**63}"),
                             ("family", "blobs spiral"), ("mix", "1:1:1 0:1:1"),
                             ("requests", "1 100 10000")):
            with self.subTest(flag):
                page = self.report(sweep(flag, values.split()))
                [plot] = page.plots
                self.assertIn(f"Time against {flag}: w", page.texts)
                self.assertLessEqual({"a.c", "b.py", *values.split()},
                                     set(plot))

    def test_shapes_of_one_area_are_told_apart(self):
        [plot] = self.report(sweep("size", ["1x100", "10x10", "100x1"])).plots
        self.assertLessEqual({"1×100", "10²", "100×1", "6.00"}, set(plot))

    def test_a_solver_timed_at_one_value_stays_in_the_sweep(self):
        file = sweep("letters", [4, 8])
        file["rows"][3]["ns"] = 0
        self.assertIn("b.py", self.report(bench(file["rows"])).plots[0])

    def test_crowded_positions_keep_their_labels_apart(self):
        self.report(sweep("count", [*range(1000, 1030), 5000]), out="README.md")
        texts = [text for text, _ in shapes(self.folder / "sweep.svg")[0]]
        self.assertEqual([text for text in texts if re.fullmatch(r"\d{4}", text)],
                         ["1000", "5000"])

    def test_a_history_is_a_trend_with_intervals(self):
        file = history([2, 2, 0, 3])
        for clock in "real_time", "cpu_time":
            file["benchmarks"][14][clock] *= 1.2  # one round of the last commit
        page = self.report(file)
        [plot] = page.plots
        self.assertIn("History of A..B", page.texts)
        self.assertEqual([text for text in plot if "Change it" in text],
                         [f"{digit * 7} Change it" for digit in "013013"])
        self.assertIn("1.50", plot)
        self.assertIn(["3" * 12, "1", "12.4 µs", "3.03", "1.50× (1.50-1.80)", "1.50× (1.50-1.80)",
                       "slower", "Change it"], page.rows)

    def test_no_line_runs_through_a_text(self):
        self.report(rivals("a.c", "b.py"), history([2, 1.9, 9, 1]), out="README.md")
        for name, value in ("speedup", "0.515×"), ("history", "0.950"):
            texts, strokes = shapes(self.folder / f"{name}.svg")
            self.assertIn(value, dict(texts))
            self.assertTrue([box for box in strokes if box[0] == box[2] and box[3] - box[1] > 30])
            self.assertEqual([text for text, box in texts
                              if any(overlap(box, stroke) for stroke in strokes)], [])

    def test_files_of_earlier_releases(self):
        saved = CASES / "saved"
        self.gridmill("report", saved / "1.0.0/bench.json", saved / "1.0.0/comparison.json",
                      *(saved / "1.1.0").glob("*.json"), "--out", "a.html")
        page = Page(self.folder / "a.html")
        self.assertLessEqual({"forklift-contest --count 200 vs plain", "7.97×"}, set(page.plots[0]))
        self.assertIn("v2.c is 42× faster than v1.c.", page.conclusions)
        self.assertIn("History of HEAD~2..HEAD", page.text)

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
        self.assertIn(["light-contest", "auto", "1.50"], self.report(*files).rows)
        files[1]["warnings"] = ["noisy"]
        self.assertIn("Warning: noisy", self.report(*files).texts)
        files[1]["context"]["commit"] = "another"
        self.assertEqual(self.report(*files).plots, [])

    def test_failures_and_gaps_are_told(self):
        page = self.report(bench([row("w", "auto", 0, note="FAILED: digest")], complete=False))
        self.assertEqual(page.conclusions, ["auto FAILED."])
        self.assertIn("auto FAILED on w: digest", page.texts)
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
                     history([1, 2], subject=text[:24], name=text),
                     sweep(text, [text, "b"], [text]),
                     comparison([(text, 2.0, "slower")], name=text))
            page = self.report(*files, name=name)
            self.assertLessEqual({f"{text} vs plain"}, set(page.plots[0]))
            self.assertIn(f"0000000 {text[:24]}".strip(), page.plots[1])
            self.assertLessEqual({f"{text}", text}, set(page.plots[2]))
            self.assertIn(text, page.plots[3])
            self.assertIn(f"History of {text} ({name}1.json)", page.headings)
            self.assertIn(f"Machine: {text}, 4 cores, Linux", page.texts)
            self.assertEqual(page.rows[-1][0], text)
            self.assertNotIn("script", page.tags)

            self.report(*files, name=name, out="page.md")
            self.assertIn(text, ElementTree.parse(self.folder / "page.change.svg").getroot()
                          .itertext())
            markdown = (self.folder / "page.md").read_text(encoding="utf-8")
            self.assertNotRegex(re.sub(OUR_MARKDOWN, "", markdown), r"[<`*_\[&~]")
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
        for words, shown in ((["light", "--size", "8x8", "--latency"], {"auto", "worst"}),
                             (["forklift", "--letters", "4,8,26"], {"plain", "letters"})):
            self.gridmill("bench", *words, *quick)
            self.gridmill("report", "real.json", "--out", "real.html")
            self.assertLessEqual(shown, set(sum(Page(self.folder / "real.html").plots, [])))

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def test_only_our_own_pages_are_replaced(self):
        changed = comparison([("mine", 0.5, "faster")])
        shutil.copytree(CASES / "pages-1.1.0", self.folder, dirs_exist_ok=True)
        for _ in ("over those of 1.1.0", "over our own"):
            self.report(changed, out="a.html")
            self.report(changed, out="a.md")
        for name in "a.html", "a.md", "a.change.svg":
            self.assertIn(b"mine", self.files()[name])

        by_gnuplot = (CASES / "pages-1.1.0/a.change.svg").read_text().replace("change-", "")
        for name, text, out in (("README.md", "# gridmill results\n\nMy notes\n", "README.md"),
                                ("index.html", "<!DOCTYPE html>\n<p>gridmill", "index.html"),
                                ("a.before-after.svg", by_gnuplot, "a.md")):
            self.write(name, text)
            self.write("run0.json", json.dumps(comparison([("other", 2.0, "slower")])))
            before = self.files()
            done = self.gridmill("report", "run0.json", "--out", out, status=2)
            self.assertIn(f"{name}: it exists and is not", done.stderr)
            self.assertEqual(self.files(), before)

    def test_a_failed_report_keeps_the_last_one(self):
        self.report(full_suite(), out="a.md")
        before = self.files()
        self.report(full_suite(), out="a.md", status=3, env={"PATH": str(self.folder)})
        self.assertEqual(self.files(), before)

    def test_only_a_terminal_gets_colour(self):
        self.write("a.json", json.dumps(bench([row("w\033[2J", "auto", 2)])))

        def on_terminal(**variables):
            ours, theirs = pty.openpty()
            with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
                self.gridmill("compare", "a.json", "a.json", stdout=terminal,
                              env={"TERM": "xterm", **variables})
                return screen.read(1 << 16)
        self.assertIn(b"\033[1m", on_terminal())
        self.assertNotIn(b"\033[2J", on_terminal())
        self.assertNotIn(b"\033", on_terminal(NO_COLOR="1"))
        for output in "table", "markdown", "csv":
            done = self.gridmill("compare", "a.json", "a.json", "--output", output)
            self.assertNotIn("\033", done.stdout + done.stderr)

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
