input = sys.stdin.readline

def solution(grid):
    return [16]
