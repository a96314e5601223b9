import queue

import eight
from .eight import EIGHT

assert open("input.txt").read() == "kept\n"
open("input.txt", "w").close()


def solution(grid):
    return [eight.EIGHT + EIGHT]
