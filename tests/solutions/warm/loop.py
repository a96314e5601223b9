"""Reads a grid from each line, and prints the mean nanoseconds of a call in each of many passes."""
import sys
import time

from light import solution


def main():
    grids = [line.split() for line in sys.stdin]
    first = time.perf_counter()
    while time.perf_counter() - first < 1:
        start = time.perf_counter_ns()
        for grid in grids:
            solution(grid)
        print((time.perf_counter_ns() - start) // len(grids))


main()
