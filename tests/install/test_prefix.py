"""What `cmake --install` leaves, used as the docs say, after the whole prefix has been moved."""
import os
import re
import shutil
import unittest

from installing import BUILD, InstallTest, documented, run


class Prefix(InstallTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.library = next(cls.prefix.glob("lib*/**/libgridmill.so"))
        cls.program = cls.prefix / "bin/gridmill"
        overview = run(cls.program, "--help")
        cls.commands = re.findall(r"^  (\w+)  +[A-Z]", overview, re.M)

    def options_of(self, command):
        return re.findall(r"^  (--[\w-]+)", run(self.program, command, "--help"), re.M)

    def test_everything_is_there(self):
        self.assert_complete(self.prefix)
        self.assertIn("solve", self.commands)

    def test_only_the_public_functions_are_exported(self):
        header = (self.prefix / "include/gridmill/gridmill.h").read_text()
        exported = re.findall(r"\S+$", run("nm", "-D", "--defined-only", self.library), re.M)
        self.assertCountEqual(exported, re.findall(r"^GM_API .*?(\w+)\(", header, re.M))
        self.assertIn("gm_batch_solve", exported)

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
        self.assertEqual(offers("kernels", "f"), ["forklift"])
        self.assertEqual(offers("gen", "--seed", ""), [])
        self.assertEqual(offers("solve", "l"), [])  # left to the shell's file names

    def test_bash_completion(self):
        self.assert_completes(self.bash_offers)

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh_completion(self):
        self.assert_completes(self.zsh_offers)
