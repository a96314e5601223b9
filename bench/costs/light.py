"""Light's part of refit.py. engine/light/cost.c has the model that it fits."""
import itertools
import math

from costs.refit import Bench, dot, fit_rates, with_size

SOURCE = "engine/light/costs.h"
TILE_SIDES = {"sse": 16, "avx2": 32, "avx512": 64, "avx512vbmi": 64}
SETS = list(TILE_SIDES)
KERNELS = ["sweep", "tiles"]
TOLERANCE = 1.10

SHARED_TERMS = 5
MARGIN = 0.92  # the sweep must beat small squares by so much, since it breaks up their batches
SHARES = [0, 0.04, 0.12, 0.3, 0.7]  # of the cells that turn, around those at which the kernels tie
SMALL = [(rows, cols) for side in (16, 32) for rows, cols in
         [(side, side), (side // 2 + 1, side // 2 + 1), (2, side), (side, 2), (4, side - 1),
          (side - 1, 4), (2, side // 2 + 1), (side // 2 + 1, 2)]]
THIN = [shape for thickness, length in
        [(2, 40), (4, 100), (2, 1000), (5, 40), (8, 100), (6, 1000), (9, 40), (16, 100), (12, 1000)]
        for shape in [(thickness, length), (length, thickness)]]
LARGE = [(33, 33), (48, 48), (64, 64), (65, 65), (100, 100), (200, 200), (500, 500), (1400, 1400),
         (20, 500), (500, 20), (64, 2000), (2000, 64)]
SHAPES = SMALL + THIN + LARGE


def workload_of(rows: int, cols: int, share: float) -> str:
    turns = round(100 * share)
    return with_size(f"light --mix {200 - 2 * turns}:{turns}:{turns}", rows, cols)


CHECK_SHAPES = [(side, side) for side in (2, 7, 12, 17, 30, 40, 70, 300, 1000)] + [
    shape for thickness, length in
    [(2, 12), (3, 20), (2, 30), (3, 70), (7, 300), (12, 40), (17, 300)]
    for shape in [(thickness, length), (length, thickness)]]
CHECKS = [workload_of(*shape, share) for shape, share in
          itertools.product(CHECK_SHAPES, [0, 0.04, 0.12, 0.67])]


def way_of(rows: int, cols: int, tile_side: int) -> str:
    """As way_for() in cost.c."""
    shorter, longer = (max(4, 1 << (side - 1).bit_length()) for side in sorted((rows, cols)))
    if longer <= min(32, tile_side):
        return f"SQUARES_{longer}"
    return f"RINGS_{shorter}" if shorter <= 16 else "LARGE"


def terms_of(rows: int, cols: int, share: float, tile_side: int) -> list[float]:
    """As in costs.h: those of `rates`, and then the sweep's own two."""
    tiles = math.ceil(rows / tile_side) * math.ceil(cols / tile_side)
    turns = share * rows * cols
    first_turns = min(turns, cols + rows * math.ceil(cols / 64))
    return [1, rows, cols, tiles, rows * cols, turns, first_turns]


def nearest_tie(ratios: list[float]) -> tuple[float, float]:
    """Given the sweep's time over that of tiles at each of SHARES: the share at which they come
    nearest, and the ratio there."""
    if ratios[0] >= 1:
        return SHARES[0], ratios[0]
    for i in range(1, len(SHARES)):
        if ratios[i] >= 1:
            part = (1 - ratios[i - 1]) / (ratios[i] - ratios[i - 1])
            return SHARES[i - 1] + part * (SHARES[i] - SHARES[i - 1]), 1
    return SHARES[-1], ratios[-1]


def picoseconds(ns: float) -> int:
    """To three digits."""
    return round(float(f"{1000 * ns:.3g}"))


def fit(bench: Bench) -> list[str]:
    side = TILE_SIDES[bench.instruction_set]
    timings = {(shape, share): bench.time(workload_of(*shape, share), KERNELS)
               for shape in SHAPES for share in SHARES}
    sweep = fit_rates([terms_of(*shape, share, side) for shape, share in timings],
                      [both["sweep"].ns for both in timings.values()])

    # The cost of tiles matters only where the kernels tie. It is taken from their ratio, which a
    # drifting machine changes least.
    points: dict[str, list[tuple[list[float], float]]] = {}
    for shape in SHAPES:
        pairs = [timings[shape, share] for share in SHARES]
        share, ratio = nearest_tie([both["sweep"].over(both["tiles"]) for both in pairs])
        terms = terms_of(*shape, share, side)
        way = way_of(*shape, side)
        margin = MARGIN if way.startswith("SQUARES") else 1
        point = (terms[:SHARED_TERMS], margin * dot(sweep, terms) / ratio)
        points.setdefault(way, []).append(point)

    turn, first_turn = map(picoseconds, sweep[SHARED_TERMS:])
    lines = [f".turn = {turn}, .first_turn = {first_turn},"]
    for way, its in points.items():
        tiles = fit_rates(*zip(*its))
        lead = ", ".join(str(picoseconds(ours - theirs)) for ours, theirs in zip(tiles, sweep))
        lines.append(f".lead[{way}] = {{{lead}}},")
    return lines
