function solution(grid) { return [require('./counter').next()]; }
solution(['L']);
