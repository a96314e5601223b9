function solution(grid) { return [solution(grid)]; }
