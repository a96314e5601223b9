"""Building and running gridmill from a script, and reading what it gives."""
import dataclasses
import json
import os
import pathlib
import resource
import statistics
import subprocess
import sys
import time
from typing import IO, Any, Optional, Union

ROOT = pathlib.Path(__file__).resolve().parent.parent
RELEASE = ROOT / "build/release/gridmill"


def check(holds: bool, what: str) -> None:
    if not holds:
        sys.exit(f"{pathlib.Path(sys.argv[0]).name}: failed: {what}")


def build(preset: str, *targets: str) -> None:
    """Installs what is missing, and builds."""
    needs = "tests" if preset == "tests" else "bench"
    subprocess.run([ROOT / "bench/setup/install", needs], check=True)
    for target in targets:
        subprocess.run([ROOT / "bench/setup/build", preset, target], check=True)


def results(*command: Union[str, pathlib.Path], passing: tuple[int, ...] = (0,),
            **settings: str) -> Any:
    """The result file of a command that times. It must exit with a status in `passing`."""
    done = subprocess.run([*command, "--output", "json"], capture_output=True, text=True,
                          env={**os.environ, **settings})
    has_results = done.returncode in passing and bool(done.stdout)
    check(has_results, f"{' '.join(map(str, command))}\n{done.stderr}")
    return json.loads(done.stdout)


@dataclasses.dataclass
class Timing:
    """One row of a benchmark."""
    row: dict[str, Any]
    rounds: list[float]  # a time in each

    @property
    def ns(self) -> float:
        return statistics.median(self.rounds)

    def over(self, other: "Timing") -> float:
        """Rounds are paired, so a machine that slows down halfway does not change this."""
        return statistics.median(a / b for a, b in zip(self.rounds, other.rounds))


def timings(file: Any, figure: str) -> list[Timing]:
    """Each solver's row that was timed, by that figure of its rounds, such as "cpu_time"."""
    runs = [one for one in file["benchmarks"] if one["run_type"] == "iteration"]
    rows = [Timing(row, [one[figure] for one in runs if one["family_index"] == index])
            for index, row in enumerate(file["rows"]) if row["role"] != "read"]
    return [timing for timing in rows if timing.rounds]


@dataclasses.dataclass(order=True)
class Run:
    seconds: float
    peak: int
    output: str


def run(words: str, stdin: Optional[IO[bytes]] = None, limit: int = resource.RLIM_INFINITY,
        stdout: Union[int, IO[bytes]] = subprocess.PIPE) -> Run:
    """Times a whole process of the release build, with at most `limit` bytes of address space."""
    start = time.perf_counter()
    child = subprocess.Popen([RELEASE, *words.split()], stdin=stdin, stdout=stdout, text=True,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, -1)))
    output = child.stdout.read() if child.stdout else ""
    _, status, usage = os.wait4(child.pid, 0)
    check(status == 0, f"gridmill {words}")
    return Run(time.perf_counter() - start, usage.ru_maxrss * 1024, output)


def time_block(source: dict[str, object], passes: dict[str, object],
               descriptors: tuple[int, ...] = ()) -> Any:
    """What `gridmill block` replies when it has loaded `source` and timed `auto` on one thread."""
    requests: list[dict[str, object]] = [
        {"do": "load", "workload": "", "file": "", **source},
        {"do": "time", "kernel": "auto", "threads": 1, **passes}]
    done = subprocess.run([RELEASE, "block"], input="\n".join(map(json.dumps, requests)),
                          pass_fds=descriptors, stdout=subprocess.PIPE, text=True, check=True)
    reply = json.loads(done.stdout.splitlines()[-1])
    check("error" not in reply, done.stdout)
    return reply
