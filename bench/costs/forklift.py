"""Forklift's part of bench/refit. engine/forklift/choose.c has the model that it fits."""
import dataclasses
import itertools

from costs.refit import Bench, dot, fit_rates, with_size

SOURCE = "engine/forklift/costs.h"
SETS = ["portable", "sse", "avx2", "avx512"]
KERNELS = ["frontier", "chequerboard", "strips", "tiles"]
TOLERANCE = 1.15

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
    "HOLLOW_STOPPED": ("forklift --family walled --cranes 5", 2),
    "LONG_STOPPED": ("forklift-walled", 0),
}
# Rows, columns, and the share of the usual requests.
SHAPES = [(72, 72, 1), (120, 120, 1), (200, 200, 1), (320, 320, 1), (480, 480, 1), (1024, 1024, 1),
          (8, 1000, 1), (2000, 40, 1), (100, 100, 0.2), (400, 400, 0.1)]
FEWEST_REQUESTS = 26
FAR_BEHIND = 2.5  # times the best kernel

FAMILIES = ["uniform", "blobs", "spiral", "walled", "rooms", "corridors", "periodic", "solid-top",
            "solid-bottom", "crane-first"]
SIZES = [(side, side) for side in (2, 8, 32, 64, 90, 256, 1024, 4096)] + [(10, 1000)]
CHECKS = [with_size(f"{name} --family {family}", *size) for name, family, size in
          itertools.product(["forklift", "forklift-peel"], FAMILIES, SIZES)] + [
    "forklift --size 1x10000", "forklift --size 10000x1", "forklift --size 2x500",
    "forklift --letters 1", "forklift --requests 26 --cranes 26"]


def terms_of(rows: int, cols: int, requests: int) -> list[float]:
    """As `terms` in costs.h."""
    border, cells = rows + cols, rows * cols
    return [1, border, cells, requests * border, requests * cells]


@dataclasses.dataclass
class Point:
    terms: list[float]
    ns: float  # of one kernel
    best: float  # of the best


def fit_kernel(points: list[Point]) -> list[float]:
    """A cost matters most where its kernel comes near to winning. Where that is far behind, any
    cost that says so will do, so the aim there follows the fit."""
    least = [min(point.ns, FAR_BEHIND * point.best) for point in points]
    weights = [(point.best / ns) ** 0.5 for point, ns in zip(points, least)]
    aims = [point.ns for point in points]
    for _ in range(20):
        rates = fit_rates([point.terms for point in points], aims, weights)
        aims = [min(max(dot(rates, point.terms), ns), point.ns) for point, ns in zip(points, least)]
    return rates


def fit_kind(bench: Bench, workload: str, requests_a_side: float) -> dict[str, list[float]]:
    points: dict[str, list[Point]] = {kernel: [] for kernel in KERNELS}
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
            ns = best.ns * timing.over(best)
            points[kernel].append(Point(terms_of(rows, cols, requests), ns, best.ns))
    return {kernel: fit_kernel(its) for kernel, its in points.items()}


def fit(bench: Bench) -> list[str]:
    lines = []
    for kind, (workload, requests_a_side) in KINDS.items():
        for kernel, rates in fit_kind(bench, workload, requests_a_side).items():
            numbers = ", ".join(f"{float(f'{rate:.3g}'):g}" for rate in rates)
            lines.append(f"[{kind}][GM_{kernel.upper()}] = {{{numbers}}},")
    return lines
