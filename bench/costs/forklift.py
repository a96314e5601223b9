"""Forklift's part of bench/refit. engine/forklift/choose.c has the model that it fits."""
import itertools

from refit import Bench, fit_rates

SOURCE = "engine/forklift/costs.h"
SETS = ["portable", "sse", "avx2", "avx512"]
KERNELS = ["frontier", "chequerboard", "strips", "tiles"]

# For each kind of front in costs.h: a workload, and its requests for each unit of a square's side.
# Those of a front that floods or stops at once are a fixed number.
KINDS = {
    "THIN": ("forklift --cranes 0", 3.5),
    "FEW_LETTERS": ("forklift --letters 4 --cranes 0", 0.65),
    "FEW_HOLES": ("forklift --cranes 4", 2.3),
    "HOLES": ("forklift --cranes 10", 1.3),
    "MANY_HOLES": ("forklift --cranes 13", 0.9),
    "JOINED_HOLES": ("forklift --cranes 18", 0.5),
    "PATCHES": ("forklift --family blobs --cranes 0", 5.2),
    "HOLLOW_PATCHES": ("forklift --family blobs --cranes 10", 1.3),
    "FEW_PATCHES": ("forklift --family blobs --letters 4 --cranes 0", 0.65),
    "HALF_SOLID": ("forklift --family solid-top --cranes 0", 3.5),
    "HOLLOW_HALF_SOLID": ("forklift --family solid-top --cranes 10", 1.3),
    "ROOMS": ("forklift --family rooms", 0),
    "MAZE": ("forklift --family corridors", 0),
    "HALLS": ("forklift --family spiral", 0),
    "STOPPED": ("forklift --family walled --cranes 0", 2),
    "LONG_STOPPED": ("forklift-walled", 0),
}
# Rows, columns, and the share of the usual requests.
SHAPES = [(72, 72, 1), (120, 120, 1), (200, 200, 1), (320, 320, 1), (480, 480, 1), (1024, 1024, 1),
          (8, 1000, 1), (2000, 40, 1), (100, 100, 0.2), (400, 400, 0.1)]
CELLS = 300_000  # of a workload: too many for the CPU to learn by heart
FEWEST_REQUESTS = 26
FAR_BEHIND = 4  # times the best kernel; to fit how much further would only spoil the rest

FAMILIES = ["uniform", "blobs", "spiral", "walled", "rooms", "corridors", "periodic", "solid-top",
            "solid-bottom", "crane-first"]
SIZES = [(side, side) for side in (2, 8, 32, 64, 90, 256, 1024, 4096)] + [(10, 1000)]


def with_size(workload: str, rows: int, cols: int) -> str:
    return f"{workload} --size {rows}x{cols} --count {min(CELLS // (rows * cols) + 1, 4096)}"


CHECKS = [with_size(f"{name} --family {family}", *size) for name, family, size in
          itertools.product(["forklift", "forklift-peel"], FAMILIES, SIZES)]


def terms_of(rows: int, cols: int, requests: int) -> list[float]:
    """As `terms` in costs.h."""
    border, cells = rows + cols, rows * cols
    return [1, border, cells, requests * border, requests * cells]


def fit_kind(bench: Bench, workload: str, requests_a_side: float) -> dict[str, list[float]]:
    points: dict[str, list[tuple[list[float], float, float]]] = {kernel: [] for kernel in KERNELS}
    for rows, cols, share in SHAPES:
        flags, requests = with_size(workload, rows, cols), 0
        if requests_a_side:
            side = 2 * rows * cols / (rows + cols)
            requests = FEWEST_REQUESTS + round(requests_a_side * side * share)
            flags += f" --requests {requests}"
        elif share < 1:
            continue
        timings = bench.time(flags, KERNELS)
        best = min(timings.values(), key=lambda timing: timing.ns)
        for kernel, timing in timings.items():
            # A kernel's cost matters most where it comes near to winning.
            behind = min(timing.over(best), FAR_BEHIND)
            terms = terms_of(rows, cols, requests)
            points[kernel].append((terms, best.ns * behind, behind ** -0.5))
    return {kernel: fit_rates(*zip(*its)) for kernel, its in points.items()}


def fit(bench: Bench) -> list[str]:
    lines = []
    for kind, (workload, requests_a_side) in KINDS.items():
        for kernel, rates in fit_kind(bench, workload, requests_a_side).items():
            numbers = ", ".join(f"{float(f'{rate:.3g}'):g}" for rate in rates)
            lines.append(f"[{kind}][GM_{kernel.upper()}] = {{{numbers}}},")
    return lines
