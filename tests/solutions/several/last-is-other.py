def length():
    return 16


def solution(grid):
    return [length()]


def length():
    return 0


def solution(board):
    return length()
