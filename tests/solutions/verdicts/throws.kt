fun solution(grid: Array<String>) =
    IntArray(-1)
