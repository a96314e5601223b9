def solution(grid):
    held = b"x" * (600 << 20)
    return [16]
