def solution(grid):
    return []


first = solution


def solution(grid):
    return first(grid) + [16]
