def solution(grid) return
