def solution(grid):
    while True:
        print("x" * 999)
