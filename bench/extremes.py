#!/usr/bin/env python3
"""Usage: bench/extremes.py > results/extremes.md

Measures what the suites do not: giant grids, whole processes, and the search for a slow input. It
takes about three minutes, 3 GiB of memory and an idle machine. Exits 1 if an answer fails its
check.
"""
import itertools
import json
import math
import os
import re
import resource
import subprocess
import tempfile

from pages import row, start_page, table
from runs import RELEASE, ROOT, Run, Timing, build, check, results, run, time_block, timings

CORES = len(os.sched_getaffinity(0))
MIB = 1 << 20


def piped(workload: str, words: str, limit: int = resource.RLIM_INFINITY) -> Run:
    with subprocess.Popen([RELEASE, "gen", *workload.split()], stdout=subprocess.PIPE) as gen:
        return run(words, gen.stdout, limit)


def best_in_turn(*commands: str, rounds: int = 5) -> list[Run]:
    """The best run of each command, all of which must print the same."""
    runs = [[run(words) for words in commands] for _ in range(rounds)]
    check(len({one.output for round_ in runs for one in round_}) == 1, " against ".join(commands))
    return [min(column) for column in zip(*runs)]


def bench(words: str) -> list[Timing]:
    """The rows of `gridmill bench` without baselines, in ns per cell."""
    return timings(results(RELEASE, "bench", *words.split(), "--budget", "0"), "ns_per_cell")


def giant_light() -> None:
    table("One giant light grid",
          "`solve --generate W --output json`, generation included; 16384² is the best of 5.\n"
          "Each answer's lengths sum to 4 × cells, and it is the same on every row of its grid.\n"
          "At mix 0:1:1 the cycles a cell are within 4 standard deviations of 3√3 − 5 = 0.196152.\n"
          "A peak is resident memory, and is never less than that of the script that started it.",
          "Workload", "Threads", "Seconds", "Speed-up", "Peak MiB", "Cycles a cell", "Longest")
    for side, names in (16384, ["large", "turns"]), (100000, ["straight", "turns"]):
        for name in (f"light-{name}" for name in names):
            workload = f"{name} --size {side}x{side}"
            solve = f"solve --generate {workload} --output json --threads"
            runs = best_in_turn(f"{solve} 1", f"{solve} {CORES}", rounds=5 if side < 20000 else 1)
            labels = ["1", str(CORES)]
            if side > 20000:
                runs.append(piped(workload, "solve --output json"))
                labels.append(f"{CORES}, from `gen` by a pipe")
                check(runs[2].output == runs[0].output, f"{workload} from a pipe")
            answer = json.loads(runs[0].output)
            check(sum(length * count for length, count in answer["histogram"]) == 4 * side**2,
                  f"the lengths of {workload}")
            density = answer["cycles"] / side**2
            check(name != "light-turns" or
                  abs(density - (3 * math.sqrt(3) - 5)) < 4 * 0.00023 * 2048 / side,
                  f"the cycles of {workload}")
            for label, one in zip(labels, runs):
                row(f"`{workload}`", label, f"{one.seconds:.3g}",
                    f"{runs[0].seconds / one.seconds:.2f}×", f"{one.peak / MIB:.0f}",
                    f"{density:.6f}", f"{answer['histogram'][-1][0]:,}")


def giant_forklift() -> None:
    table("One giant warehouse",
          "`bench W --count 1`, in ns per cell, from rows in memory. The speed-up is the median\n"
          "of paired rounds.", "Workload", "One thread", f"{CORES} threads", "Speed-up")
    for name, side in itertools.product(["forklift-peel", "forklift-holes"], [1024, 4096, 8192]):
        workload = f"{name} --size {side}x{side}"
        rows = bench(f"{workload} --count 1 --threads 1,{CORES} --seconds 0.5")
        one, every = rows[0], rows[-1]
        shared = [f"{every.ns:.3g}", f"{one.over(every):.2f}×"]
        row(f"`{workload}`", f"{one.ns:.3g}", *(shared if len(rows) > 1 else ["not split", ""]))

    workload = "forklift-peel --size 100000x100000"
    table("A warehouse larger than memory",
          f"`solve --generate {workload}`, generation included, with the address\n"
          "space limited to 1 GiB. Both runs must agree.", "Threads", "Seconds", "Peak MiB", "Left")
    runs = {threads: run(f"solve --generate {workload} --threads {threads}", limit=1024 * MIB)
            for threads in (1, CORES)}
    check(runs[1].output == runs[CORES].output, workload)
    for threads, done in runs.items():
        row(threads, f"{done.seconds:.1f}", f"{done.peak / MIB:.0f}", f"{int(done.output):,}")

    counts = 10**5, 10**6, 10**7
    table("Long request streams", "Milliseconds for one instance, by `bench`.",
          "Workload", *(f"{count:,} requests" for count in counts))
    for name in "forklift-peel", "forklift-walled":
        costs = [bench(f"{name} --requests {count} --threads 1")[0] for count in counts]
        row(f"`{name}`", *(f"{cost.ns * 1024**2 / 1e6:.3g}" for cost in costs))


def whole_process() -> None:
    table("The whole process",
          "`solve --output digest` on about 130 million cells, from a cached file and generated.\n"
          "Each is the best of 5, over the time of the kernels alone, on instances in memory.\n"
          "Printing is the answers' size over the extra time to send them to `/dev/null`.",
          "Workload", "Kernels, ns a cell", "From a file", "Generated",
          f"Speed-up on {CORES} threads, from a file", "Generated", "Printing, MB/s")
    for name, side in [("light-small", 16), ("light-contest", 500), ("light-large", 4096),
                       ("light-large --size 8192x8192", 8192),
                       ("forklift-contest", 50), ("forklift-large", 4096)]:
        count = round(130e6 / side**2 / 2) * 2
        with tempfile.NamedTemporaryFile() as file, open(os.devnull, "wb") as nowhere:
            run(f"gen {name} --count {count}", stdout=file.file)
            solve = f"solve {file.name} --threads"
            one, made, every, made_by_all = best_in_turn(*(
                f"{start} {threads} --output digest" for threads in (1, CORES)
                for start in (solve, f"solve --generate {name} --count {count} --threads")))
            held = time_block({"file": file.name, "problem": name.split("-")[0]},
                              {"instances": count, "seconds": 0, "laps": 5})
            check(held["digest"] == one.output.strip(), f"{name} in memory")
            printing = ""
            if name.startswith("light"):
                printed = min(run(f"{solve} 1", stdout=nowhere) for _ in range(5))
                extra, size = printed.seconds - one.seconds, len(run(f"{solve} 1").output)
                printing = f"{size / extra / 1e6:,.0f}" if extra > 0.02 * one.seconds else "no cost"
        alone = min(lap["ns"] for lap in held["laps"]) / 1e9
        kernels = 1e9 * alone / (count * side**2)
        ratios = (one.seconds / alone, made.seconds / alone, one.seconds / every.seconds,
                  made.seconds / made_by_all.seconds)
        row(f"`{name}`", f"{kernels:.2f}", *(f"{ratio:.2f}×" for ratio in ratios), printing)


def slowest_inputs() -> None:
    words = "stress --slowest --seed 1 --seconds 10 --time-limit 2"
    table("The slowest input",
          f"`{words}`, on the solutions in\n"
          "`docs/examples` that have a hidden slow path. Times are over a typical input's.",
          "Solution", "The slowest family", "The slowest found")
    for name in "v1.c", "insertion-sort.c", "marks-late.c":
        text = subprocess.run([RELEASE, *words.split(), "--solver", name],
                              cwd=ROOT / "docs/examples", capture_output=True, text=True).stdout
        limit = re.match(rf"{name}: (time|memory) limit", text)
        times = re.findall(r"^the slowest \w+ .* ([\d.,]+)×", text, re.M)
        check(bool(limit) or len(times) == 2, f"the slowest input of {name}")
        row(f"`{name}`", *(["", f"breaks the {limit[1]} limit"] if limit else
                           [f"{times[1]}×", f"{times[0]}×"]))


def main() -> None:
    build("release", "gridmill")
    start_page("Extremes", RELEASE)
    for section in giant_light, giant_forklift, whole_process, slowest_inputs:
        section()


if __name__ == "__main__":
    main()
