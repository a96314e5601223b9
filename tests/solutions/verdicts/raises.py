def solution(grid):
    return grid[99]
