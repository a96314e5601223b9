def cell_count(grid):
    return len(grid) * len(grid[0])
