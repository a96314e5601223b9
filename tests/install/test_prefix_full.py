"""What `cmake --install` leaves, used as the docs say, after the whole prefix has been moved."""
import os
import re
import shutil
import unittest

from installing import InstallTest, documented, run

FORKLIFT = """
#include <string.h>
static char cells[54][54], reached[54][54];
static void spread(int y, int x) {
    if (y < 0 || x < 0 || y > 53 || x > 53 || reached[y][x]++ || cells[y][x]) return;
    spread(y - 1, x), spread(y + 1, x), spread(y, x - 1), spread(y, x + 1);
}
int solution(const char *storage[], size_t rows, const char *requests[], size_t count) {
    int left = rows * strlen(storage[0]);
    memset(cells, 0, sizeof cells);
    for (size_t y = 0; y < rows; y++) strcpy(cells[y + 1] + 1, storage[y]);
    for (size_t i = 0; i < count; i++) {
        memset(reached, requests[i][1] != 0, sizeof reached);
        spread(0, 0);
        for (int y = 0; y < 54; y++)
            for (int x = 0; x < 54; x++)
                if (reached[y][x] && cells[y][x] == *requests[i]) cells[y][x] = 0, left--;
    }
    return left;
}
"""
LIGHT = """
def solution(grid):
    rows, cols, lengths = len(grid), len(grid[0]), []
    left = {(y, x, d) for y in range(rows) for x in range(cols) for d in range(4)}
    for y, x, d in list(left):
        before = len(left)
        while (y, x, d) in left:
            left.remove((y, x, d))
            d = (d + "SR L".index(grid[y][x])) % 4
            y, x = (y + (-1, 0, 1, 0)[d]) % rows, (x + (0, 1, 0, -1)[d]) % cols
        lengths += [before - len(left)] * (before > len(left))
    return sorted(lengths)
"""


class Prefix(InstallTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.install()

    def options_of(self, command):
        return re.findall(r"^  (--[\w-]+)", run(self.program, command, "--help"), re.M)

    def test_everything_is_there(self):
        self.assert_complete(self.prefix)
        self.assertLessEqual({"solve", "judge", "history"}, set(self.commands))

    def test_only_the_public_functions_are_exported(self):
        header = (self.prefix / "include/gridmill/gridmill.h").read_text()
        exported = re.findall(r"\S+$", run("nm", "-D", "--defined-only", self.library), re.M)
        self.assertCountEqual(exported, re.findall(r"^GM_API .*?(\w+)\(", header, re.M))
        self.assertIn("gm_batch_solve", exported)

    def test_the_library_needs_no_jansson_and_leaves_the_process_alone(self):
        needed = re.findall(r"U (\w+)", run("nm", "-D", "--undefined-only", self.library))
        self.assertIn("free", needed)
        foreign = r"json_|iconv|omp_set|sig|set(env|locale|rlimit)|(at|_)?exit|stdout|stderr|s?rand"
        self.assertEqual([name for name in needed if re.match(foreign, name)], [])

    def test_the_sessions_in_the_manual_print_what_they_show(self):
        folder = self.example_folder()
        sessions = [block for page in ("solve", "input", "workloads")
                    for block in documented("console", page)]
        examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(sessions), re.M)
        self.assertGreater(len(examples), 5)
        for command, shown in examples:
            printed = run("bash", "-c", f"exec 2>&1; {command}; true", cwd=folder,
                          PATH=self.path)
            self.assertEqual(printed, shown, command)

    def assert_test_judges(self, files, command, solution, source, fault):
        """The page's test passes a right solution, and fails it once it has the fault."""
        folder = self.example_folder()
        for name, text in files.items():
            (folder / name).write_text(text)
        paths = {"PKG_CONFIG_PATH": str(self.library.parent / "pkgconfig"),
                 "LD_LIBRARY_PATH": str(self.library.parent), "PYTHONDONTWRITEBYTECODE": "1"}
        (folder / solution).write_text(source)
        self.assertRegex(run("sh", "-ec", command, cwd=folder, **paths), r"\d+ instances")
        self.assertIn(fault[0], source)
        (folder / solution).write_text(source.replace(*fault))
        with self.assertRaisesRegex(AssertionError, r"(?s)exited 1.*(light|forklift) \d+ \d+"):
            run("sh", "-ec", command, cwd=folder, **paths)

    def test_a_solver_is_tested_from_c(self):
        self.assert_test_judges({"test_forklift.c": documented("c")[1]}, documented("sh")[1],
                                "forklift.c", FORKLIFT, ("return left;", "return left | 1;"))

    def test_a_solver_is_tested_from_python(self):
        self.assert_test_judges({"test_light.py": documented("python")[0]}, documented("sh")[2],
                                "light.py", LIGHT, ("sorted(", "list("))

    def test_each_header_compiles_alone(self):
        for header in (self.prefix / "include/gridmill").iterdir():
            for compiler, language, standard in ("CC", "c", "c99"), ("CXX", "c++", "c++11"):
                run(os.environ[compiler], "-x", language, f"-std={standard}", "-Wall", "-Wextra",
                    "-pedantic", "-Werror", "-fsyntax-only", "-I", self.prefix / "include", header)

    def test_pkg_config(self):
        paths = {"PKG_CONFIG_PATH": str(self.library.parent / "pkgconfig"),
                 "LD_LIBRARY_PATH": str(self.library.parent)}
        self.assertEqual("gridmill " + run("pkg-config", "--modversion", "gridmill", **paths),
                         run(self.program, "--version"))
        for line in documented("sh")[0].splitlines():
            if "-static" in line and "clang" in os.environ["CC"]:
                continue  # LLVM has no static OpenMP runtime
            folder = self.example_folder()
            run("sh", "-c", line.replace("cc", '"$CC" -Wall -Wextra -Werror', 1), cwd=folder,
                **paths)
            self.assert_example_runs(folder / "a.out", **paths)

    def test_cmake_package(self):
        for kind in "shared", "static":
            self.assert_cmake_example_runs(documented("cmake")[0].replace("shared", kind),
                                           f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_the_man_page_has_every_option(self):
        page = self.prefix / "share/man/man1/gridmill.1"
        self.assertEqual(run("groff", "-man", "-Tascii", "-ww", "-z", page), "")
        text = run("groff", "-man", "-Tascii", "-P-cbou", page)
        workloads = text[text.index("\nWORKLOADS"):]
        for command in self.commands:
            section = re.search(rf"^   gridmill {command}\n(.*?)^ {{0,3}}\S", text, re.M | re.S)[1]
            for option in self.options_of(command):
                self.assertRegex(section + workloads, rf"\n +{option}\b")

    def bash_offers(self, *words):
        script = ('. "$0"; COMP_WORDS=(gridmill "$@"); COMP_CWORD=$#;'
                  'read -ra spec < <(complete -p gridmill);'
                  '"${spec[-2]}" gridmill "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}";'
                  'echo "${COMPREPLY[@]}"')
        file = self.prefix / "share/bash-completion/completions/gridmill"
        return run("bash", "-c", script, file, *words).split()

    def zsh_offers(self, *words):
        script = ('compadd() { print -l -- ${(M)${@:2}:#$PREFIX*} }; _files() { };'
                  'fpath=($1); shift; autoload _gridmill;'
                  'words=(gridmill "$@"); CURRENT=$#words; PREFIX=$words[-1]; _gridmill')
        return run("zsh", "-fc", script, "zsh", next(self.prefix.glob("share/zsh/*")),
                   *words).split()

    def assert_completes(self, offers):
        self.assertEqual(offers(""), self.commands)
        self.assertEqual(offers("--v"), ["--version"])
        for command in self.commands:
            self.assertCountEqual(offers(command, "--"), ["--help", *self.options_of(command)])
        self.assertEqual(offers("solve", "--output", ""), ["answers", "json", "digest"])
        self.assertEqual(offers("solve", "--generate", "forklift-h"), ["forklift-holes"])
        self.assertEqual(offers("solve", "--kernel", "sw"), ["sweep"])
        self.assertEqual(offers("gen", "--seed", "1", "light-sm"), ["light-small"])
        self.assertEqual(offers("gen", "light", "--family", "spi")[0], "spiral")
        self.assertEqual(offers("history", "HEAD~2..HEAD", "light-sm"), ["light-small"])
        self.assertIn("csv", offers("judge", "--output", ""))
        self.assertEqual(offers("kernels", "f"), ["forklift"])
        self.assertEqual(offers("gen", "--seed", ""), [])
        self.assertEqual(offers("solve", "l"), [])  # left to the shell's file names

    def test_bash_completion(self):
        self.assert_completes(self.bash_offers)

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh_completion(self):
        self.assert_completes(self.zsh_offers)
