def solution(grid):
    while True:
        grid.append(b"x" * 9999999)
