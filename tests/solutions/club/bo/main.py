"""Wrong, with a helper module: every cell has a cycle of its own."""
from sizes import cell_count


def solution(grid):
    return [4] * cell_count(grid)
