"""Reports in a browser."""
import json
import os
import shutil
import subprocess
import unittest

from reporting import Reporting, comparison, full_suite, history, rivals


@unittest.skipUnless(shutil.which("chromium"), "Chromium is not installed")
class BrowserTest(Reporting):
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


if __name__ == "__main__":
    unittest.main()
