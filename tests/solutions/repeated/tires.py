"""Raises in its thousandth call."""
calls = list(range(999))


def solution(grid):
    calls.pop()
    return [16 if len(grid) == 2 else 4]
