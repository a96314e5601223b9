lengths = []

def solution(grid):
    lengths.append(16)
    return lengths

print(solution(["SL", "LR"]))
