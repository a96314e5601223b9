import thing from 'absent';
function solution(grid) { return thing; }
