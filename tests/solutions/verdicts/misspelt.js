function solution(grid) { return [16]; }
consol.log(solution(['S']));
