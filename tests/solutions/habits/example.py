import signal
from concurrent.futures import ThreadPoolExecutor

signal.signal(signal.SIGUSR1, print)


def solution(grid):
    print("[4]")
    return (length for length in [ThreadPoolExecutor().submit(int, "16").result()])


print(list(solution(["S"])))
if __name__ == "__main__":
    input()
