
def solution(grid)
