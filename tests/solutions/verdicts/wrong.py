def solution(grid):
    return []
