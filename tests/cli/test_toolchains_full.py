"""Every language, with its own toolchain. A sanitized build of gridmill would add nothing."""
import csv
import os
import unittest

from solving import SOLUTIONS, SolutionTest


@unittest.skipIf(os.environ["GRIDMILL_SANITIZE"], "toolchains are tried without sanitizers")
class Toolchains(SolutionTest):
    def check_right_files(self, extension):
        """They never reset their globals, so each case must start afresh."""
        for problem in "light", "forklift":
            self.gridmill("stress", "--solver", SOLUTIONS / f"{problem}.{extension}", "--seed", 1,
                          "--first", 590, "--cases", 11, "--time-limit", 99)

    def check_timing(self, problem, methods):
        """A file that keeps state gives wrong answers warm, and so is timed fresh."""
        for name, method in methods.items():
            done = self.gridmill("bench", problem, "--size", "5x5", "--count", 20, "--solver", name,
                                 "--seconds", 0.01, "--budget", 0, "--threads", 1,
                                 "--output", "csv", cwd=SOLUTIONS)
            row = next(row for row in csv.DictReader(done.stdout.splitlines())
                       if row["solver"] == name)
            self.assertEqual((row["status"], row["timing"]), ("ok", method), name)
            self.assertGreater(float(row["cpu_ns_per_cell"]), 0)

    def test_c(self):
        self.check_right_files("c")
        self.check(0, {"CFLAGS=-fsanitize=address siblings/c/main.c": "built with sixteen.c",
                       "LINE=3 several/redefined.c": "took lines 1-5"})
        self.check(1, {"CFLAGS=-fsanitize=address verdicts/overflows-heap.c":
                       "crash at line 3: AddressSanitizer: heap-buffer-overflow",
                       "several/redefined.c": "compile error at line 6"})

    def test_clang(self):
        self.need("clang", "clang++")
        self.check(0, {"CC=clang habits/old-style.c": "No fault",
                       "CC=clang siblings/c/main.c": "No fault",
                       "CXX=clang++ habits/class.cpp": "No fault"})
        self.check(1, {"CC=clang verdicts/null.c": "crash at line 3",
                       "CC=clang verdicts/other-problem.c": "no entry point",
                       "CXX=clang++ verdicts/throws.cpp": "exception at line 4"})

    def test_cpp(self):
        self.check_right_files("cpp")
        self.check(0, {"habits/class.cpp": "added the standard imports",
                       "habits/gtest.cpp": "without its tests",
                       "posts/cpp.txt": r"took lines 3-11 as C\+\+"})
        self.check(1, {"verdicts/no-return.cpp": "crash.*the compiler warns of line [56]",
                       "verdicts/crashes-loading.cpp": "crash.*while loading",
                       "verdicts/unlinked.cpp": "compile error at line 3: undefined",
                       "verdicts/other-problem.cpp": "no entry point"})

    def test_python(self):
        self.check_right_files("py")
        self.check_timing("forklift", {"forklift.py": "warm"})
        self.check(1, {"verdicts/sleeps-loading.py": "time limit.*while loading"},
                   "--time-limit", 0.1)

    def test_java(self):
        self.need("java", "javac")
        self.check_right_files("java")
        self.check_timing("light", {"repeated/reuses.java": "warm", "light.java": "fresh"})
        self.check(0, {"habits/package.java": "added the standard imports",
                       "habits/method.java": "No fault", "habits/old-class.java": "No fault",
                       "habits/junit.java": "without its tests",
                       "siblings/java/Main.java": "built with Answers.java",
                       "posts/java.txt": "took lines 6-12 as Java"})
        self.check(1, {"verdicts/throws.java": "exception at line 3: java.lang.NegativeArray",
                       "verdicts/hoards.java": "memory limit",
                       "verdicts/misspelt.java": "compile error at line 3",
                       "verdicts/two-public.java": "compile error at line 4",
                       "verdicts/other-name.java": "no entry point",
                       "siblings/java/Borrows.java": "compile error at line 2"})
        self.check(3, {"unavailable/library.java": "line 1 needs a library",
                       "JAVA=unavailable/java-11 light.java": "too new for javac 11"})

    def test_kotlin(self):
        self.need("kotlinc")
        self.check_right_files("kt")
        self.check_timing("light", {"warm/light.kt": "warm"})
        self.check(1, {"verdicts/throws.kt": "exception at line 2: java.lang.NegativeArray"})

    def test_javascript(self):
        self.need("node", "esbuild")
        self.check_right_files("js")
        self.check_timing("light", {"repeated/reuses.js": "warm"})
        self.check_timing("forklift", {"forklift.js": "fresh"})
        self.check(0, {"habits/leaks.js": "No fault", "habits/exports.js": "No fault",
                       "habits/jest.js": "without its tests",
                       "siblings/javascript/module.mjs": "No fault",
                       "siblings/javascript/script.js": "No fault",
                       "posts/javascript.txt": "took lines 3-6 as JavaScript"})
        self.check(1, {"verdicts/throws.js": "exception at line 2: TypeError",
                       "verdicts/syntax.js": "compile error at line 2",
                       "verdicts/strict.js": "exception at line 4: ReferenceError",
                       "verdicts/misspelt.js": "line 2: ReferenceError.*while loading",
                       "verdicts/recurses.js": "exception at line 1: RangeError",
                       "verdicts/hoards.js": "memory limit",
                       "verdicts/other-name.js": "no entry point"}, "--memory-limit", 64)
        self.check(3, {"unavailable/library.js": "line 1 needs a library"})

    def test_the_answers_tell_the_problem_whatever_the_parameters(self):
        self.need("node", "esbuild")
        for name, parameters in ("a.js", "a, memo"), ("b.js", "a, b, c"), ("c.ts", "a, b?: number"):
            self.write(name, f"function solution({parameters}) {{ return [16]; }}")
            self.assertIn("solves light", self.once(name, cwd=self.folder))
        for parameters, body, status in (("a, b, memo", "return 3 - b.length", 0),
                                         ("", "return 3 - arguments[1].length", 0),
                                         ("a, b", "return absent", 1)):
            self.write("d.js", f"function solution({parameters}) {{ {body}; }}")
            self.assertIn("solves forklift", self.once("d.js", cwd=self.folder, status=status,
                                                       instance='["SL", "LR"], ["LL", "S"]'))

    def test_a_package_of_modules_around_our_folder_does_no_harm(self):
        self.need("node")
        self.write("package.json", '{"type": "module"}')
        self.once("light.js", env={**os.environ, "TMPDIR": str(self.folder)})

    def test_typescript(self):
        self.need("node", "esbuild")
        self.check_right_files("ts")
        self.check(1, {"verdicts/throws.ts": "exception at line 3: TypeError",
                       "verdicts/syntax.ts": "compile error at line 2"})

    def test_c_sharp(self):
        self.need("mcs", "mono")
        self.check_right_files("cs")
        self.check_timing("light", {"repeated/reuses.cs": "warm", "light.cs": "fresh"})
        self.check(0, {"habits/method.cs": "added the standard imports",
                       "siblings/csharp/Main.cs": "built with Answers.cs"})
        self.check(1, {"verdicts/throws.cs": "exception at line 3: System.IndexOutOfRange",
                       "verdicts/mistyped.cs": "compile error at line 3",
                       "verdicts/unclosed.cs": "compile error at line .: .*end-of-file",
                       "verdicts/recurses.cs": "line 3: .*(StackOverflow|stack overflow)",
                       "verdicts/other-name.cs": "no entry point"})
        self.check(3, {"unavailable/library.cs": "line 1 needs a library",
                       "unavailable/local-function.cs": "too new for Mono"})

    def test_go(self):
        self.need("go")
        self.check_right_files("go")
        self.check_timing("light", {"repeated/reuses.go": "warm", "light.go": "fresh"})
        self.check(0, {"siblings/go/main.go": "built with sixteen.go",
                       "posts/go.txt": "took lines 3-7 as Go"})
        self.check(1, {"verdicts/throws.go": "exception at line 2: .*out of range",
                       "verdicts/mistyped.go": "compile error at line 2",
                       "verdicts/recurses.go": "crash at line .: stack overflow",
                       "verdicts/other-name.go": "no entry point",
                       "verdicts/other-problem.go": "no entry point"})
        self.check(3, {"unavailable/library.go": "line 2 needs a library"})
        self.once("light.go", env={**os.environ, "GOFLAGS": "-absent", "GOCACHE": "/absent"})
        self.once(SOLUTIONS / "light.go", cwd=self.folder,
                  env={**os.environ, "XDG_CACHE_HOME": "relative"})


if __name__ == "__main__":
    unittest.main()
