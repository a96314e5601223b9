"""Light's part of refit.py. engine/light/cost.c has the model that it fits."""
import dataclasses
import itertools
import math

from refit import Bench, dot, fit_rates

SOURCE = "engine/light/costs.h"
TILE_SIDES = {"sse": 16, "avx2": 32, "avx512": 64, "avx512vbmi": 64}
SETS = list(TILE_SIDES)
KERNELS = ["sweep", "tiles"]

SHARED_TERMS = 5
CELLS = 300_000  # of a workload: too many for the CPU to learn by heart
SHARES = [0, 0.02, 0.06, 0.15, 0.4]  # of the cells that turn, around those at which the kernels tie
SMALL = [(rows, cols) for side in (4, 8, 16, 32) for rows, cols in
         [(side, side), (side // 2 + 1, side // 2 + 1), (1, side), (side, 1), (3, side - 1),
          (side - 1, 3)]]
THIN = [shape for thickness, length in
        [(1, 40), (4, 100), (2, 1000), (5, 40), (8, 100), (6, 1000), (9, 40), (16, 100), (12, 1000)]
        for shape in [(thickness, length), (length, thickness)]]
LARGE = [(33, 33), (48, 48), (64, 64), (65, 65), (100, 100), (200, 200), (500, 500), (1400, 1400),
         (20, 500), (500, 20), (64, 2000), (2000, 64)]


def workload_of(rows: int, cols: int, share: float) -> str:
    turns = round(100 * share)
    count = min(CELLS // (rows * cols) + 1, 4096)
    return f"light --size {rows}x{cols} --mix {200 - 2 * turns}:{turns}:{turns} --count {count}"


CHECK_SHAPES = [(side, side) for side in (2, 7, 12, 17, 30, 40, 70, 300, 1000)] + [
    shape for thickness, length in [(1, 12), (1, 30), (3, 70), (7, 300), (12, 40), (17, 300)]
    for shape in [(thickness, length), (length, thickness)]]
CHECKS = [workload_of(*shape, share) for shape, share in
          itertools.product(CHECK_SHAPES, [0, 0.04, 0.12, 0.67])]


def way_of(rows: int, cols: int, tile_side: int) -> str:
    """As way_for() in cost.c."""
    shorter, longer = (max(4, 1 << (side - 1).bit_length()) for side in sorted((rows, cols)))
    if longer <= min(32, tile_side):
        return f"SQUARES_{longer}"
    return f"RINGS_{shorter}" if shorter <= 16 else "LARGE"


@dataclasses.dataclass
class Point:
    shape: tuple[int, int]
    terms: list[float]  # as in costs.h: those of `rates`, then the sweep's own two
    sweep_ns: float
    ratio: float  # of tiles to the sweep

    @property
    def weight(self) -> float:
        """Tiles' cost matters most where the kernels tie, and hardly once tiles have won."""
        return min(self.ratio ** 6, 1 / self.ratio)


def measure(bench: Bench, rows: int, cols: int, share: float) -> Point:
    side = TILE_SIDES[bench.instruction_set]
    tiles = math.ceil(rows / side) * math.ceil(cols / side)
    turns = share * rows * cols
    first_turns = min(turns, cols + rows * math.ceil(cols / 64))
    timings = bench.time(workload_of(rows, cols, share), KERNELS)
    return Point((rows, cols), [1, rows, cols, tiles, rows * cols, turns, first_turns],
                 timings["sweep"].ns, timings["tiles"].over(timings["sweep"]))


def picoseconds(ns: float) -> int:
    """To three digits."""
    return round(float(f"{1000 * ns:.3g}"))


def fit(bench: Bench) -> list[str]:
    side = TILE_SIDES[bench.instruction_set]
    points = [measure(bench, *shape, share) for shape in SMALL + THIN + LARGE for share in SHARES]
    sweep = fit_rates([point.terms for point in points], [point.sweep_ns for point in points])
    turn, first_turn = map(picoseconds, sweep[SHARED_TERMS:])
    lines = [f".turn = {turn}, .first_turn = {first_turn},"]
    for way in sorted({way_of(*point.shape, side) for point in points}):
        its = [point for point in points if way_of(*point.shape, side) == way]
        # Only the ratio is free of the machine's drift, so it is applied to the fitted sweep.
        times = [point.ratio * dot(sweep, point.terms) for point in its]
        rates = fit_rates([point.terms[:SHARED_TERMS] for point in its], times,
                          [point.weight for point in its])
        lead = ", ".join(str(picoseconds(ours - theirs)) for ours, theirs in zip(rates, sweep))
        lines.append(f".lead[{way}] = {{{lead}}},")
    return lines
