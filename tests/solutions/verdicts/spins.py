def solution(grid):
    while True:
        pass
