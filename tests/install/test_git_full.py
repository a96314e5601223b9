"""From a git URL to a working program or library. The builds are unoptimised, to be quick."""
import shutil
import unittest

from installing import JOBS, SOURCE, InstallTest, documented, run

SOLUTION = """
def solution(storage, requests):
    return -1
"""


class FromGit(InstallTest):
    @classmethod
    def setUpClass(cls):
        """Commits the working tree to a repository of its own."""
        super().setUpClass()
        origin = cls.folder / "origin"
        for name in "engine", "gen", "bench", "docs", "results":
            shutil.copytree(SOURCE / name, origin / name)
        for name in "CMakeLists.txt", "README.md", "CHANGELOG.md":
            shutil.copy(SOURCE / name, origin)
        for command in "init -b main", "add .", "commit -m snapshot":
            run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                *command.split(), cwd=origin, GIT_CONFIG_GLOBAL="/dev/null")
        cls.url = origin.as_uri()

    def test_fetch_content_needs_no_cxx_and_no_benchmark(self):
        self.assert_cmake_example_runs(documented("cmake")[1], f"-DGRIDMILL_URL={self.url}",
                                       "-DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON",
                                       "-DCMAKE_DISABLE_FIND_PACKAGE_Iconv=ON", CXX="false")

    def assert_works_alone(self, prefix):
        self.assert_complete(prefix)
        program, folder = prefix / "bin/gridmill", self.example_folder()
        table = run(program, "bench", "forklift", "--seconds", "0.01", "--threads", "1", "--out",
                    "results.json", cwd=folder)
        self.assertIn("reference", table)
        run(program, "report", "results.json", "--out", "report.html", cwd=folder)
        self.assertIn("<svg", (folder / "report.html").read_text())
        (folder / "solution.py").write_text(SOLUTION)
        with self.assertRaisesRegex(AssertionError, "(?si)exited 1.*wrong answer"):
            run(program, "stress", "--solver", "solution.py", cwd=folder)

    def unpack_deb(self, build):
        """Checks what the package depends on, and unpacks it as dpkg would."""
        run("cpack", cwd=build)
        [package] = build.glob("gridmill_*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends")
        for needed in "libc6", "libglib", "libjansson", "libpng", "libbenchmark", "omp", "gnuplot":
            self.assertIn(needed, depends)
        self.assertNotIn("mpi", depends)
        run("dpkg-deb", "--extract", package, self.folder / "root")
        self.assertFalse((self.folder / "root/usr/bin/gridmill-mpi").exists())

    def test_installed_copies_outlive_the_checkout(self):
        clone = self.folder / "clone"
        build = clone / "build"
        run("git", "clone", self.url, clone)
        run("cmake", "-S", clone, "-B", build, "-DCMAKE_INSTALL_PREFIX=/usr")
        self.assertIn("CMAKE_BUILD_TYPE:STRING=Release", (build / "CMakeCache.txt").read_text())
        run("cmake", "-DCMAKE_BUILD_TYPE=None", build)
        run("cmake", "--build", build, "--parallel", JOBS)
        run("cmake", "--install", build, "--prefix", self.folder / "prefix")
        debian = shutil.which("dpkg-shlibdeps")
        if debian:
            self.unpack_deb(build)
        shutil.rmtree(clone)

        self.assert_works_alone(self.folder / "prefix")
        if not debian:
            raise unittest.SkipTest("the .deb needs dpkg-dev; the rest passed")
        self.assert_works_alone(self.folder / "root/usr")
